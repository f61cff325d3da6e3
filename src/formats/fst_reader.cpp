#include "formats/readers.hpp"

namespace flatacc {

Document read_fst(const Source& /*source*/, const LoadOptions& /*options*/, const Budget& /*budget*/) {
  return {};  // PLACEHOLDER
}

}  // namespace flatacc
