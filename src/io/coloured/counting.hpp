// A coloured net for every size of some classes at once. A counter says how many colours hold exactly certain tokens:
// the counter abstraction of German and Sistla (JACM 1992), which is exact for identical processes.
#pragma once

#include "io/coloured/coloured_net.hpp"
#include "io/formats/load.hpp"
#include "model/net_notes.hpp"

namespace flatacc::inline io::coloured {

/// Those that the options name as parameters.
std::vector<TypeRef> classes_to_count(const ColouredNet& net, const LoadOptions& options);

/// Sets what `unfold` does, with a parameter for the size of each of those classes. Throws an `InputError` unless the
/// net treats the colours of each alike, and each token has at most one of them.
void count_colours(const ColouredNet& net, const std::vector<TypeRef>& classes, const LoadOptions& options,
                   Document& document, NetNotes& notes, const Budget& budget);

}  // namespace flatacc::inline io::coloured
