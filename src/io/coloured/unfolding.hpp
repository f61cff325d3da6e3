// A coloured net as a plain one: each place becomes an array with the colours that it can hold for indices, and each
// transition a family with a member for each binding.
#pragma once

#include "io/coloured/coloured_net.hpp"
#include "io/formats/load.hpp"
#include "model/net_notes.hpp"

namespace flatacc::inline io::coloured {

/// Sets the document's model and provenance, and the coloured places of the notes. Past the limit it unfolds only a
/// part, if the options accept that, and else throws an `InputError` about the file `name`.
/// A class that the options make a parameter is counted instead: see `count_colours`.
void unfold(const ColouredNet& net, const std::string& name, const LoadOptions& options, Document& document,
            NetNotes& notes, const Budget& budget);

}  // namespace flatacc::inline io::coloured
