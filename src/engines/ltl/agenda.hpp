#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "check/lasso.hpp"
#include "engines/ltl/fair_system.hpp"
#include "engines/ltl/ranking.hpp"
#include "engines/ltl/translate.hpp"
#include "portfolio/findings.hpp"

namespace flatacc::ltl {

/// What the LTL engines share about each formula besides its verdict. Safe to use from several threads.
class Agenda {
 public:
  /// The arguments outlive it. The budget is for the trace.
  Agenda(Findings& findings, const FairSystem& system, const Budget& budget)
      : findings_(findings), system_(system), budget_(budget), entries_(findings.question().ltl.size()) {}

  const FairSystem& system() const { return system_; }
  std::size_t size() const { return entries_.size(); }
  const Ltl& formula(std::size_t index) const { return findings_.question().ltl[index]; }
  bool is_open(std::size_t index) const { return findings_.is_open(Goal::Ltl, index); }

  Budget budget_for(std::size_t index, const Budget& budget) { return findings_.budget_for(Goal::Ltl, index, budget); }
  /// Throws `Declined`, or `Stopped` if it takes more than `work`. After that, it tries again only for much more.
  std::shared_ptr<const Translation> translation(std::size_t index, Stuttering asked, Work work, const Budget& budget);

  /// Null until there is one.
  std::shared_ptr<const Translation> known_translation(std::size_t index) const;

  /// An automaton that accepts the same fair runs of the system as the translation, with fewer dead ends.
  struct Pruned {
    Automaton automaton;
    std::vector<Ranking> rankings;  ///< that it rests on
    Regions recurrent;              ///< where such a run stays from some point on
  };
  std::shared_ptr<const Pruned> pruned(std::size_t index) const;
  void report_pruned(std::size_t index, Pruned pruned);

  void report_proof(std::size_t index, Origin origin, std::vector<Ranking> rankings = {});
  /// It is shortened first. One with a recurrent set is dropped unless the checker confirms it.
  void report_lasso(std::size_t index, Lasso lasso, Origin origin, const Budget& budget);
  /// Answers the other formulas that the counterexample to this one violates.
  void share_lasso(std::size_t index, const Budget& budget);
  /// What one way has tried, or why it has given up. It replaces the last report of that way.
  void report_reason(std::size_t index, const std::string& way, std::string reason);

 private:
  struct Entry {
    std::shared_ptr<const Translation> translation;
    Stuttering asked = Stuttering::NotAsked;
    std::map<Stuttering, Work> work_worth_a_try;
    std::shared_ptr<const Pruned> pruned;
    std::map<std::string, std::string> reasons;
  };

  Findings& findings_;
  const FairSystem& system_;
  const Budget& budget_;
  mutable std::mutex mutex_;
  std::vector<Entry> entries_;
};

/// How an engine's work on a formula ended. Each round is given several times the work of the last.
enum class Progress : std::uint8_t { MayGoOn, GaveUp };

}  // namespace flatacc::ltl
