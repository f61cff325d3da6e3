#pragma once

#include "model/semantics.hpp"

namespace flatacc::inline model {

/// As `fire`, in a time that does not depend on the number of variables. If it returns false, nothing has changed.
bool fire_in_place(const Model& model, const Transition& transition, Configuration& configuration,
                   const Choices& choices = {});

}  // namespace flatacc::inline model
