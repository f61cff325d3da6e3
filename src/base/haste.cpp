#include "base/haste.hpp"

#include "base/runner.hpp"

namespace flatacc::inline base {

Haste::Haste() : runner_(this_runner), was_in_haste_(runner_ != nullptr && runner_->is_in_haste.exchange(true)) {}

Haste::~Haste() {
  if (runner_ != nullptr) runner_->is_in_haste = was_in_haste_;
}

}  // namespace flatacc::inline base
