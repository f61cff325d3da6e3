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
  // These open their libraries late, so ldd does not list them.
  for (const char* engine : {"accelerate", "equation", "pdr"}) {
    EXPECT_TRUE(has(output_of(fmt::format("{}--never 'critical >= 2' --engine {}", run, engine)), "holds")) << engine;
  }
#ifdef FLATACC_WITH_SPOT
  EXPECT_TRUE(has(output_of(run + "--ltl 'G F critical = 0'"), "holds"));
#endif
  const std::string strays = output_of(fmt::format(
      "ldd '{0}/bin/flatacc' '{0}'/lib/flatacc/*/bin/* | grep '=>' | grep -vE '=> ({0}|(/usr)?/lib(64)?)/' || true",
      prefix));
  EXPECT_EQ(strays, "");
  EXPECT_TRUE(has(testing::read_file(prefix + "/share/man/man1/flatacc.1"), "\\-\\-post\\-star"));
  EXPECT_EQ(output_of(fmt::format("source '{}/share/bash-completion/completions/flatacc'\n"
                                  "_flatacc flatacc --post flatacc; echo \"${{COMPREPLY[@]}}\"",
                                  prefix)),
            "--post-star\n");

  const std::string licences = prefix + "/share/doc/flatacc/licences/";
  const std::string credits = testing::read_file(licences + "README.md");
  EXPECT_FALSE(has(credits, "No licence text")) << credits;
  for (const char* package : {"`isl-", "`libz3-", "`cli11-", "`ntl-", "`gf2x-", "/spot-", "/barvinok-"}) {
    EXPECT_TRUE(has(credits, package)) << package;
  }
  EXPECT_TRUE(has(testing::read_file(licences + "GPL-3.0.txt"), "Version 3, 29 June 2007"));
  EXPECT_TRUE(has(output_of(fmt::format("cat '{}'pugixml-*/LICENSE", licences)), "Permission is hereby granted"));

  output_of(
      fmt::format("cp -r tests/package/consumer '{0}'\ncd '{0}'\n"
                  "'{1}' -S consumer -B out -G Ninja -DCMAKE_PREFIX_PATH='{2}' -DCMAKE_CXX_COMPILER='{3}'\n"
                  "'{1}' --build out",
                  scratch.path(), CMAKE_PROGRAM, prefix, COMPILER));
  EXPECT_EQ(output_of(scratch.path("out/consumer")), "idle + busy = n\n");

#ifdef PYTHON_PROGRAM
  EXPECT_EQ(output_of(fmt::format(
                "cd '{}'\nenv -i PYTHONPATH=\"$(echo lib/python*/site-packages)\" '{}' -c \"import flatacc\n"
                "answer = flatacc.load('share/doc/flatacc/examples/mutex.ca').analyse(check=True, count=True)\n"
                "print(answer.properties[0].verdict.name, answer.count_by_parameters[0].value)\"",
                prefix, PYTHON_PROGRAM)),
            "HOLDS 1 + 2 * n\n");
#endif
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
