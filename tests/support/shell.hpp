#pragma once

#include <filesystem>
#include <string>

namespace flatacc::testing {

struct ShellResult {
  int exit_code = 0;
  std::string out;
  std::string err;
};

/// Runs a command as a user would type it, with the flatacc of this build first on PATH.
ShellResult shell(const std::string& command);

/// A folder that is removed with this object.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  ~Scratch();

  std::string path(const std::string& name = "") const { return folder_ / name; }
  /// Returns the file's path.
  std::string write(const std::string& name, const std::string& content) const;

 private:
  std::filesystem::path folder_;
};

std::string read_file(const std::string& path);

}  // namespace flatacc::testing
