#include <fmt/format.h>
#include <gtest/gtest.h>

#include "support/shell.hpp"

namespace flatacc {
namespace {

std::string output_of(const std::string& script) {
  const testing::ShellResult result = testing::shell("set -e\n" + script);
  EXPECT_EQ(result.exit_code, 0) << script << '\n' << result.out << result.err;
  return result.out;
}

bool has(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

TEST(Installation, StandsAloneWhereverItIsMoved) {
  const testing::Scratch scratch;
  const std::string prefix = scratch.path("moved");
  output_of(fmt::format("'{}' --install '{}' --prefix '{}'\nmv '{}' '{}'", CMAKE_PROGRAM, BUILD_FOLDER,
                        scratch.path("first"), scratch.path("first"), prefix));

  const std::string run = fmt::format("cd '{}'\nenv -i bin/flatacc share/doc/flatacc/examples/mutex.ca ", prefix);
  EXPECT_TRUE(has(output_of(run + "--post-star"), "post*: exact"));
  const std::string strays = output_of(fmt::format(
      "ldd '{0}/bin/flatacc' '{0}'/lib/flatacc/*/bin/* | grep '=>' | grep -vE '=> ({0}|(/usr)?/lib(64)?)/' || true",
      prefix));
  EXPECT_EQ(strays, "");
  EXPECT_TRUE(has(testing::read_file(prefix + "/share/man/man1/flatacc.1"), "\\-\\-post\\-star"));
  EXPECT_EQ(output_of(fmt::format("source '{}/share/bash-completion/completions/flatacc'\n"
                                  "_flatacc flatacc --post flatacc; echo \"${{COMPREPLY[@]}}\"",
                                  prefix)),
            "--post-star\n");

  output_of(
      fmt::format("cp -r tests/package/consumer '{0}'\ncd '{0}'\n"
                  "'{1}' -S consumer -B out -G Ninja -DCMAKE_PREFIX_PATH='{2}' -DCMAKE_CXX_COMPILER='{3}'\n"
                  "'{1}' --build out",
                  scratch.path(), CMAKE_PROGRAM, prefix, COMPILER));
  EXPECT_EQ(output_of(scratch.path("out/consumer")), "idle + busy = n\n");
}

TEST(Installation, NamesEachMissingDependency) {
  const testing::Scratch scratch;
  const testing::ShellResult result = testing::shell(
      fmt::format("'{}' -S . -B '{}' -G Ninja -DCMAKE_CXX_COMPILER='{}' -DCMAKE_DISABLE_FIND_PACKAGE_Z3=ON "
                  "-DCMAKE_DISABLE_FIND_PACKAGE_pugixml=ON",
                  CMAKE_PROGRAM, scratch.path(), COMPILER));
  EXPECT_NE(result.exit_code, 0);
  EXPECT_TRUE(has(result.err, "z3 5 or later") && has(result.err, "pugixml 1.13 or later")) << result.err;
}

}  // namespace
}  // namespace flatacc
