// The one file that knows all the engines. Delays are in microseconds: they let the cheap engines answer a small model
// alone, without starting z3, and let breadth-first search, whose runs are the shortest, come before the other
// searches.
#include "engines/registry.hpp"

#include <algorithm>

#include "engines/abmc/abmc.hpp"
#include "engines/accelerate/accelerate.hpp"
#include "engines/backward/backward.hpp"
#include "engines/boxes/boxes.hpp"
#include "engines/classes/engine.hpp"
#include "engines/coverability/engine.hpp"
#include "engines/ctl/engine.hpp"
#include "engines/descent/family.hpp"
#include "engines/equation/equation.hpp"
#include "engines/explicit/breadth_first.hpp"
#include "engines/explicit/directed.hpp"
#include "engines/explicit/walk.hpp"
#include "engines/induction/houdini.hpp"
#include "engines/induction/induction.hpp"
#include "engines/induction/spacer.hpp"
#include "engines/lemmas/engine.hpp"
#include "engines/ltl/check.hpp"
#include "engines/polyhedra/templates.hpp"
#include "engines/saturation/engine.hpp"
#include "engines/semilinear/engine.hpp"
#include "engines/subquestions/engines.hpp"
#include "engines/threshold/threshold.hpp"
#include "engines/trl/trl.hpp"

namespace flatacc {
namespace {

constexpr Start at(Work delay) {
  return {delay, false};
}

constexpr Start long_shot_at(Work delay) {
  return {delay, true};
}

/// Its exact sets are checked in a form that no certificate holds.
Engine uncertified_sets(Engine engine) {
  engine.certifies = Goals{Goal::Targets};
  return engine;
}

void by_descent(Findings& findings, const Budget& budget) {
  descent::descend(findings, budget);
}

void by_class(Findings& findings, const Budget& budget) {
  const std::vector<Word> scheme = constructions::construct_by_class(findings, budget);
  if (!scheme.empty()) acceleration::accelerate_with({.cycles = scheme}, findings, budget);
}

}  // namespace

std::vector<Engine> registry() {
  using enum Goal;
  using enum Shape;
  constexpr Goals targets = {Targets};
  constexpr Goals forwards = {PostStar, Targets};
  constexpr Goals both_ways = {PostStar, PreStar, Targets};
  constexpr Goals nothing;
  constexpr bool delegates = true;
  // clang-format off
  return {
      // name, function, takes, proves, start, {the shapes that favour it}
      uncertified_sets({"boxes", boxes::accelerate_boxes, forwards, forwards, at(0),
       {{Coverability, at(0)}, {Shape::Net, long_shot_at(0)}}}),
      uncertified_sets({"search", explicit_search::search_breadth_first, forwards, forwards, at(1'500),
       {{Coverability, long_shot_at(1'000)}, {Shape::Net, long_shot_at(1'000)}, {Thresholds, long_shot_at(0)}}}),
      {"descent", descent::descend_in_family, forwards, forwards, at(1'500)},
      {"descent", by_descent, forwards, forwards, at(3'000)},
      {"accelerate", acceleration::accelerate, both_ways, both_ways, at(3'000)},
      {"accelerate", acceleration::accelerate_from_targets, targets, targets, at(3'000)},
      {"classes", by_class, both_ways, both_ways, at(3'000)},
      {"semilinear", semilinear::sum_vectors, {PostStar, PreStar, Targets, Maxima}, both_ways, at(30'000)},

      {"threshold", threshold::decide_by_thresholds, targets, nothing, at(5'000), {{Thresholds, at(2'000)}}},
      {"backward", backward::cover_backwards, targets, targets, at(5'000),
       {{Coverability, at(3'000)}, {Shape::Net, long_shot_at(10'000)}}},
      {"walk", explicit_search::walk_randomly, targets, targets, at(10'000),
       {{Coverability, at(10'000)}, {Shape::Net, at(4'000)}}},
      {"equation", equation::solve_state_equation, targets, targets, at(10'000),
       {{Coverability, long_shot_at(40'000)}, {Shape::Net, at(4'000)}}},
      {"directed", explicit_search::search_directed, targets, targets, at(20'000),
       {{Coverability, long_shot_at(60'000)}, {Shape::Net, at(15'000)}}},
      {"templates", polyhedra::refute_by_templates, targets, targets, at(20'000), {{Thresholds, at(20'000)}}},
      uncertified_sets({"diagram", saturation::decide_by_diagram, forwards, forwards, at(30'000),
       {{Coverability, long_shot_at(60'000)}, {Shape::Net, at(10'000)}}}),
      {"skeleton", subquestions::refute_on_skeleton, targets, targets, at(3'000),
       {{Coverability, at(3'000)}, {Shape::Net, at(3'000)}}, delegates},
      {"slices", subquestions::reach_on_slices, targets, nothing, at(300'000),
       {{Coverability, at(300'000)}, {Shape::Net, at(300'000)}}, delegates},
      {"houdini", induction::guess_invariants, targets, targets, long_shot_at(300'000), {{Program, at(0)}}},
      {"lemmas", lemmas::learn_lemmas, targets, targets, at(100'000), {{Program, long_shot_at(500'000)}}},
      {"abmc", abmc::search_with_shortcuts, targets, targets, long_shot_at(400'000), {{Program, at(0)}}},
      {"trl", trl::learn_transitive_relations, targets, targets, long_shot_at(400'000), {{Program, at(20'000)}}},
      {"pdr", induction::induct_by_property, targets, targets, long_shot_at(100'000), {{Program, long_shot_at(300'000)}}},
      {"pdr", induction::induct_with_guidance, targets, targets, long_shot_at(2'000'000), {{Program, at(30'000)}}},
      {"k-induction", induction::induct_by_depth, targets, targets, long_shot_at(200'000)},

      {"diagram", saturation::bound_by_diagram, {Maxima}, {Maxima}, at(0)},
      {"diagram", saturation::count_by_diagram, {Size}, {Size}, at(0)},
      {"search", coverability::bound_by_coverability, {Maxima}, nothing, long_shot_at(5'000)},
      {"search", coverability::count_by_coverability, {Size}, nothing, long_shot_at(5'000)},
      {"walk", explicit_search::bound_by_walks, {Maxima}, nothing, at(10'000)},
      {"skeleton", subquestions::bound_on_skeleton, {Maxima}, nothing, at(10'000), {}, delegates},
      {"equation", equation::bound_by_state_equation, {Maxima}, nothing, at(20'000)},
      {"slices", subquestions::bound_on_slices, {Maxima}, nothing, at(20'000), {}, delegates},
      {"post*", subquestions::measure_post_star, {Maxima, Size, Functions}, nothing, at(20'000), {}, delegates},
      {"narrowing", subquestions::bound_by_asking, {Maxima}, {Maxima}, at(100'000), {}, delegates},

      {"diagram", saturation::liveness_by_diagram, {Liveness}, {Liveness}, at(0)},
      {"deadlock", subquestions::liveness_by_deadlock, {Liveness}, {Liveness}, at(5'000), {}, delegates},
      {"losses", subquestions::liveness_by_walking, {Liveness}, nothing, at(10'000), {}, delegates},
      {"pre* of guards", subquestions::liveness_by_asking, {Liveness}, {Liveness}, at(20'000), {}, delegates},
      {"homing", ctl::liveness_by_homing, {Liveness}, nothing, at(50'000), {}, delegates},
      {"ctl", ctl::check_formulas, {Goal::Ctl}, {Goal::Ctl}, at(0), {}, delegates},
      {"threshold", threshold::check_by_thresholds, {Goal::Ltl}, nothing, at(2'000)},
      {"ltl", ltl::check_formulas, {Goal::Ltl}, {Goal::Ltl}, at(0), {}, delegates},
  };
  // clang-format on
}

std::vector<std::string> engine_names() {
  std::vector<std::string> names = {"auto"};
  for (const Engine& engine : registry()) {
    if (!engine.delegates && std::ranges::find(names, engine.name) == names.end()) names.push_back(engine.name);
  }
  return names;
}

}  // namespace flatacc
