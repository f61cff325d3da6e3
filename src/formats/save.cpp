#include "formats/save.hpp"

namespace flatacc {

std::string document_text(const Document& /*document*/, const std::string& /*path*/, const Budget& /*budget*/) {
  return {};  // PLACEHOLDER
}

}  // namespace flatacc
