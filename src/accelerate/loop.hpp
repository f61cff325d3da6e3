#pragma once

#include <optional>

#include "accelerate/alphabet.hpp"

namespace flatacc::acceleration {

/// A loop that, together with finitely many single steps, does all that repeating the cycle does.
/// Nothing if single steps suffice, or if the cycle cannot be accelerated.
std::optional<Loop> accelerate_cycle(const Alphabet& alphabet, const Path& cycle);

}  // namespace flatacc::acceleration
