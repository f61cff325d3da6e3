#include "cli/output.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>

#include "report/json.hpp"
#include "runtime/atomic_file.hpp"
#include "runtime/errors.hpp"

namespace flatacc::cli {

std::string render(const Options& options, const Model& model, const Result& result, const Budget& /*budget*/) {
  const bool with_time = options.limits.jobs != 1;
  return json_report(model, result, with_time);
}

void deliver(const Options& options, std::string_view text) {
  if (!options.output.empty() && options.output != "-") {
    write_file_atomically(options.output, text);
  } else if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw InputError(fmt::format("flatacc: error: cannot write the answer: {}", std::strerror(errno)));
  }
}

void print_statistics(const Result& result) {
  fmt::print(stderr, "{:<16}{:>14}{:>12}  {}\n", "engine", "work", "processor", "outcome");
  for (const EngineEffort& effort : result.efforts) {
    fmt::print(stderr, "{:<16}{:>14}{:>10.3f} s  {}\n", effort.engine, effort.work, effort.processor_seconds,
               effort.outcome);
  }
}

}  // namespace flatacc::cli
