// The sets on the way to a small answer can have thousands of pieces, and the heuristics are there to skip them. The
// most general piece goes first. It grows by the known loops before any letter leaves it, and the cycles that led
// to it are tried as new loops.
#include "accelerate/search.hpp"

#include <algorithm>
#include <utility>

#include "accelerate/geometry.hpp"
#include "accelerate/trace.hpp"

namespace flatacc::acceleration {
namespace {

constexpr Work heuristic_work_per_fair_work = 8;
// Most systems are done before the fair lane starts.
constexpr Work heuristic_head_start = 20'000;
constexpr std::size_t most_ancestors_seen = 200;
constexpr std::size_t most_cycles_per_piece = 6;
constexpr std::size_t longest_traced_cycle = 400;
constexpr std::size_t default_megabytes = 400;

/// Whether the way from an ancestor to a piece could be taken twice more, as far as the control variables tell.
bool may_repeat(const Piece& ancestor, const Piece& piece, const std::vector<Var>& control, const Model& model) {
  return ancestor.location == piece.location && std::ranges::all_of(control, [&](Var x) {
           return 3 * piece.novelty[x] >= 2 * ancestor.novelty[x] || !model.variables[x].is_natural();
         });
}

}  // namespace

Search::Search(Alphabet& alphabet, const StateSet& start, SearchOptions options)
    : alphabet_(alphabet),
      options_(options),
      pieces_(alphabet.model(), alphabet.context()),
      fair_lane_(alphabet, pieces_),
      preferred_(start.size()) {
  for (Location location = 0; location < start.size(); ++location) {
    any_cell(alphabet.domain(), start[location], alphabet.budget(), [&](Polyhedron cell) {
      add(location, std::move(cell), {});
      return false;
    });
  }
  drop_finished();
}

std::optional<PieceId> Search::add(Location location, Polyhedron points, const Derivation& derivation) {
  const std::optional<PieceId> id = pieces_.add(location, std::move(points), derivation);
  if (!id) return std::nullopt;
  const Polyhedron& added = pieces_[*id].points;
  int dimension = 0;
  int unbounded = 0;
  Integer distance;
  for (const Interval& values : added.bounds()) {
    if (!values.is_point()) ++dimension;
    if (!values.lower || !values.upper) ++unbounded;
    if (values.lower) distance += abs(*values.lower);
  }
  for (const Formula& atom : added.constraints()) {
    if (atom.kind() == Formula::Kind::Zero && atom.term().is_linear()) --dimension;
  }
  agenda_.emplace(-dimension, -unbounded, std::move(distance), *id);
  expanded_.push_back(false);
  return id;
}

void Search::expand(PieceId id) {
  expanded_[id] = true;
  const Piece& piece = pieces_[id];
  const std::vector<LetterId>& letters = alphabet_.leaving(piece.location);
  alphabet_.budget().spend(1 + letters.size() / 16);
  for (const LetterId letter : letters) {
    for (Polyhedron& after : alphabet_[letter].image(piece.points, alphabet_.budget())) {
      add(alphabet_[letter].to, std::move(after), {.parents = {id}, .letter = letter});
    }
  }
}

bool Search::apply(const Loop& loop, PieceId id) {
  const Piece& piece = pieces_[id];
  const Budget& budget = alphabet_.budget();
  // Single steps do as well as a loop that cannot be taken twice, and they keep control variables fixed.
  if (!piece.points.where(loop.ray.twice)) return false;
  budget.spend(2 * weight(piece.points));
  std::optional<Polyhedron> next = piece.points.where(loop.ray.once);
  if (!next) return false;
  next->translate(loop.ray.shift);
  if (piece.points.plainly_includes(*next)) return false;
  bool grew = false;
  for (Polyhedron& after : image(piece.points, loop.ray, budget)) {
    grew = add(piece.location, std::move(after), {.parents = {id}, .loop = &loop}) || grew;
  }
  if (grew && std::ranges::find(useful_, &loop) == useful_.end()) {
    useful_.push_back(&loop);
    remember(loop);
  }
  return grew;
}

void Search::remember(const Loop& loop) {
  std::vector<const Loop*>& loops = preferred_[alphabet_[loop.path.front()].from];
  if (std::ranges::find(loops, &loop) == loops.end()) loops.push_back(&loop);
}

const Loop* Search::loop_of(const Word& cycle) {
  const std::optional<Path> path = alphabet_.cycle(cycle);
  return path ? alphabet_.loop(*path) : nullptr;
}

void Search::prefer(const Word& cycle) {
  if (const Loop* loop = loop_of(cycle)) remember(*loop);
}

void Search::sweep(const Word& cycle) {
  const Loop* loop = loop_of(cycle);
  if (loop == nullptr) return;
  remember(*loop);
  const Location location = alphabet_[loop->path.front()].from;
  const std::size_t count = pieces_.size();
  alphabet_.budget().spend(count / 64);
  for (PieceId id = 0; id < count; ++id) {
    if (!pieces_[id].heir && pieces_[id].location == location) apply(*loop, id);
  }
  drop_finished();
  require_room();
}

void Search::saturate(PieceId id) {
  const Location location = pieces_[id].location;
  alphabet_.budget().spend(preferred_[location].size() / 16);
  for (std::size_t i = 0; i < preferred_[location].size() && is_pending(id); ++i) apply(*preferred_[location][i], id);
}

/// Follows the piece's novelty back, and tries the way from each earlier point as a loop.
void Search::accelerate_ancestry(PieceId id) {
  const Piece& piece = pieces_[id];
  Path cycle;
  Point point = piece.novelty;
  PieceId at = id;
  std::size_t tried = 0;
  for (std::size_t seen = 0; seen < most_ancestors_seen && !pieces_[at].derivation.parents.empty(); ++seen) {
    Link link = link_to_parent(alphabet_, pieces_, at, point);
    if (link.times * link.path.size() + cycle.size() > longest_traced_cycle) return;
    for (Integer i; i < link.times; i += 1) cycle.insert(cycle.begin(), link.path.begin(), link.path.end());
    at = link.parent;
    point = std::move(link.source);
    if (link.times == 0 || !may_repeat(pieces_[at], piece, pieces_.control_variables(), alphabet_.model())) continue;
    if (const Loop* loop = alphabet_.loop(cycle, point, piece.novelty)) apply(*loop, id);
    if (!is_pending(id) || ++tried == most_cycles_per_piece) return;
  }
}

void Search::advance_heuristically() {
  const PieceId id = std::get<PieceId>(agenda_.top());
  saturate(id);
  if (is_pending(id)) accelerate_ancestry(id);
  if (is_pending(id)) expand(id);
}

void Search::advance_fairly() {
  const std::optional<FairLane::Task> task = fair_lane_.advance();
  if (!task) return;
  const PieceId id = pieces_.live_heir(task->piece);
  if (task->cycle.empty()) {
    if (is_pending(id)) expand(id);
  } else if (const Loop* loop = alphabet_.loop(task->cycle)) {
    apply(*loop, id);
  }
}

void Search::drop_finished() {
  while (!agenda_.empty() && !is_pending(std::get<PieceId>(agenda_.top()))) agenda_.pop();
}

/// Leaves room for the other engines of a race.
void Search::require_room() const {
  const std::size_t allowed = alphabet_.budget().limits().megabytes;
  const std::size_t bytes = pieces_.approximate_bytes() * options_.sharers + alphabet_.approximate_bytes();
  if (bytes >> 20U > (allowed == 0 ? default_megabytes : allowed / 3)) throw Stopped(StopReason::MemoryLimit);
}

void Search::advance() {
  require_room();
  const Work before = alphabet_.budget().spent();
  if (options_.heuristics && heuristic_work_ <= heuristic_head_start + heuristic_work_per_fair_work * fair_work_) {
    advance_heuristically();
    heuristic_work_ += alphabet_.budget().spent() - before;
  } else {
    advance_fairly();
    const Work work = alphabet_.budget().spent() - before;
    fair_lane_.charge(work);
    fair_work_ += work;
  }
  drop_finished();
}

}  // namespace flatacc::acceleration
