#pragma once

namespace flatacc::inline base {

struct Runner;

/// While it lives, the racer on this thread gets several times its share of the cores. It is for work that ends by
/// itself and then is likely to end the race, such as the check of an answer.
class Haste {
 public:
  Haste();
  Haste(const Haste&) = delete;
  ~Haste();

 private:
  Runner* runner_;
  bool was_in_haste_;
};

}  // namespace flatacc::inline base
