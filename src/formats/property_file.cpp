#include "formats/property_file.hpp"

namespace flatacc {

std::vector<Property> load_properties(const std::string& /*path*/, const Document& /*document*/,
                                      const Budget& /*budget*/) {
  return {};  // PLACEHOLDER
}

}  // namespace flatacc
