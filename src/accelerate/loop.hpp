#pragma once

#include <optional>

#include "accelerate/alphabet.hpp"

namespace flatacc::acceleration {

/// If the cycle is periodic, its loop and finitely many single steps do all that repeating it does.
Acceleration accelerate_cycle(const Alphabet& alphabet, const Path& cycle);

/// The rounds of any cycle that happen to add `shift`, in the direction of the search. Nothing if they cannot repeat.
std::optional<Loop> accelerate_shift(const Alphabet& alphabet, const Path& cycle, const Shift& shift);

}  // namespace flatacc::acceleration
