#include "report/mcc.hpp"

namespace flatacc {

std::string mcc_report(const Model& /*model*/, const Result& /*result*/) {
  return "";  // PLACEHOLDER
}

}  // namespace flatacc
