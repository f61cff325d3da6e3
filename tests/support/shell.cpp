#include "support/shell.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace flatacc::testing {

namespace fs = std::filesystem;

ShellResult shell(const std::string& command) {
  // Test programs are built one folder below flatacc.
  const fs::path build = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
  const Scratch scratch;
  const std::string script = scratch.write("script", fmt::format("PATH='{}':$PATH\n{}\n", build.string(), command));
  const std::string line = fmt::format("bash '{0}' </dev/null >'{0}.out' 2>'{0}.err'", script);
  const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor): the shell is the point
  return {WEXITSTATUS(status), read_file(script + ".out"), read_file(script + ".err")};
}

Scratch::Scratch() {
  std::string pattern = fs::temp_directory_path() / "flatacc-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  folder_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

std::string Scratch::write(const std::string& name, const std::string& content) const {
  fs::create_directories((folder_ / name).parent_path());
  std::ofstream(folder_ / name, std::ios::binary) << content;
  return path(name);
}

std::string read_file(const std::string& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

}  // namespace flatacc::testing
