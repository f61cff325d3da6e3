#pragma once

#include "base/runner.hpp"

namespace flatacc::inline base {

/// While it lives, the racer on this thread gets several times its share of the cores. It is for work that ends by
/// itself and then is likely to end the race, such as the check of an answer.
class Haste {
 public:
  Haste() : runner_(this_runner), was_in_haste_(runner_ != nullptr && runner_->is_in_haste.exchange(true)) {}
  Haste(const Haste&) = delete;
  ~Haste() {
    if (runner_ != nullptr) runner_->is_in_haste = was_in_haste_;
  }

 private:
  Runner* runner_;
  bool was_in_haste_;
};

}  // namespace flatacc::inline base
