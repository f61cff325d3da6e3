#include "support/random_models.hpp"

#include <string>

namespace flatacc::testing {
namespace {

Term random_variable(Random& random, std::size_t dimension) {
  return Term::variable(random.below(dimension));
}

Term random_term(Random& random, std::size_t dimension) {
  Term term = random.between(-3, 3);
  for (int i = 0; i < 2; ++i) term = term + random.between(-2, 2) * random_variable(random, dimension);
  return term;
}

Transition random_transition(const Model& model, const ModelShape& shape, Random& random) {
  const std::size_t dimension = shape.counters;
  Transition transition;
  transition.from = random.below(shape.locations);
  transition.to = random.below(shape.locations);
  std::vector<Term> after;
  for (Var x = 0; x < dimension; ++x) after.push_back(Term::variable(x));
  std::vector<Formula> guards;
  const auto amount = [&] { return random.one_in(2) ? 1 : random.between(1, shape.largest_constant); };

  for (int arcs = random.one_in(3) ? 2 : 1; arcs > 0; --arcs) {
    if (const Var x = random.below(dimension); !random.one_in(6)) {
      after[x] = after[x] - amount();
      guards.push_back(at_least(after[x], 0));
    }
  }
  for (int arcs = random.one_in(3) ? 2 : 1; arcs > 0; --arcs) {
    if (const Var x = random.below(dimension); !random.one_in(6)) after[x] = after[x] + amount();
  }
  const Var a = random.below(dimension);
  const Var b = random.below(dimension);
  if (shape.transfers && random.one_in(3)) {
    if (random.one_in(4)) {
      std::swap(after[a], after[b]);
    } else {
      after[b] = after[b] + after[a];
      after[a] = 0;
    }
  }
  if (shape.zero_tests && random.one_in(3)) guards.push_back(equal(random_variable(random, dimension), 0));
  if (shape.linear_guards && random.one_in(3)) guards.push_back(at_least(random_term(random, dimension), 0));
  if (shape.periodic_guards && random.one_in(4)) {
    guards.push_back(equal(mod(random_variable(random, dimension), random.between(2, 3)), random.between(0, 1)));
  }
  if (shape.choices && random.one_in(5)) {
    after[a] = Term::variable(a);
    transition.choices = {a};
    guards.push_back(at_most(Term::variable(model.primed(a)), Term::variable(b) + 1));
  }
  transition.guard = all_of(guards);
  for (Var x = 0; x < dimension; ++x) {
    if (after[x] != Term::variable(x)) transition.updates.emplace(x, after[x]);
  }
  return transition;
}

}  // namespace

Model random_model(const ModelShape& shape, std::uint64_t seed) {
  Random random(seed);
  Model model;
  std::vector<Formula> initial;
  for (Var x = 0; x < shape.counters; ++x) {
    const bool integer = shape.integers && random.one_in(2);
    model.variables.push_back({"x" + std::to_string(x), integer ? VariableKind::Integer : VariableKind::Counter});
    const Integer value = x == 0 || random.one_in(2) ? random.between(1, shape.largest_constant) : 0;
    initial.push_back((x == 0 && shape.open_initial_set ? at_least : equal)(Term::variable(x), value));
  }
  if (shape.locations > 1) {
    model.locations.clear();
    for (std::size_t i = 0; i < shape.locations; ++i) model.locations.push_back("l" + std::to_string(i));
  }
  model.initial.resize(shape.locations);
  model.initial[0] = all_of(initial);
  for (std::size_t i = 0; i < shape.transitions; ++i) {
    model.transitions.push_back(random_transition(model, shape, random));
    model.transitions.back().name = "t" + std::to_string(i);
  }
  return model;
}

ModelShape random_shape(std::uint64_t seed) {
  Random random(~seed);
  return {.counters = 2 + random.below(2),
          .transitions = 3 + random.below(3),
          .locations = 1 + random.below(2),
          .open_initial_set = random.one_in(2),
          .zero_tests = random.one_in(2),
          .transfers = random.one_in(2),
          .linear_guards = random.one_in(3),
          .periodic_guards = random.one_in(5),
          .integers = random.one_in(5),
          .choices = random.one_in(5)};
}

Formula random_formula(Random& random, std::size_t dimension, int depth) {
  if (depth > 0 && !random.one_in(5)) {
    const Formula left = random_formula(random, dimension, depth - 1);
    const Formula right = random_formula(random, dimension, depth - 1);
    const Formula both = random.one_in(2) ? left && right : left || right;
    return random.one_in(4) ? !both : both;
  }
  Term term = random_term(random, dimension);
  if (random.one_in(6)) {
    term = mod(term, random.between(2, 4));
    term = term - random.between(0, 1);
  } else if (random.one_in(6)) {
    const Term dividend = random_term(random, dimension);
    term = term + floor_div(dividend, random.between(2, 3));
  }
  return random.one_in(3) ? equal(term, 0) : at_least(term, 0);
}

}  // namespace flatacc::testing
