#pragma once

#include <cstdint>
#include <ranges>

#include "model/model.hpp"

namespace flatacc::testing {

/// A sparse net of rings that synchronise, with twin places and transitions, self-loops and a few stray arcs.
/// Many are bounded, and many live. Unless it is `plain`, it may also test for zero, reset, or have several starts.
Model random_net(std::size_t places, bool plain, std::uint64_t seed);

/// The seeds of a randomised test. `--gtest_random_seed=N` gives others.
std::ranges::iota_view<std::uint64_t, std::uint64_t> seeds(std::uint64_t count);

}  // namespace flatacc::testing
