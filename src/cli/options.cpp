#include "cli/options.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <filesystem>

#include "analysis/reach_tasks.hpp"
#include "runtime/errors.hpp"

namespace flatacc::cli {
namespace {

constexpr const char* exit_codes = R"(Exit codes:
  0  everything is answered, and every property holds
  1  a property is violated
  2  bad usage or bad input
  3  nothing is violated, but something is unknown or not exact
  4  a self-check failed: a bug in flatacc)";

const std::map<std::string, Format> formats = {{"text", Format::Text},
                                               {"json", Format::Json},
                                               {"smt2", Format::Smt2},
                                               {"isl", Format::Isl},
                                               {"semilinear", Format::Semilinear},
                                               {"ca", Format::SavedSet}};

InputError usage_error(std::string_view cause) {
  return InputError{fmt::format("flatacc: error: {}\nTry 'flatacc --help'.", cause)};
}

/// An option that takes one value each time it is given, so that it never swallows MODEL.
CLI::Option* add_repeatable(CLI::App& app, const char* name, std::vector<std::string>& values, const char* type,
                            const char* help) {
  return app.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
}

void add_tasks(CLI::App& tasks, Options& options) {
  tasks.add_flag("--post-star", options.post_star, "The set reachable from the initial set");
  tasks.add_option("--pre-star", options.pre_star, "The set from which F is reachable")->type_name("F");
  tasks.add_flag("--check", options.check, "Check the model's own properties");
  add_repeatable(tasks, "--never", options.never, "F", "Check that F is never reached");
  add_repeatable(tasks, "--reachable", options.reachable, "F", "Check that F can be reached");
  add_repeatable(tasks, "--ltl", options.ltl, "F", "Check that every fair run satisfies F");
}

void add_setting(const std::string& setting, LoadOptions& load) {
  const std::size_t sign = setting.rfind('=');
  const std::optional<Integer> value =
      sign == std::string::npos ? std::nullopt : Integer::parse(CLI::detail::trim_copy(setting.substr(sign + 1)));
  if (!value) throw usage_error(fmt::format("--set needs NAME=INTEGER, not '{}'", setting));
  load.settings[CLI::detail::trim_copy(setting.substr(0, sign))] = *value;
}

void add_model_options(CLI::App& group, LoadOptions& load) {
  group.add_option("--input-format", load.format, "The model's format, if its extension does not tell")
      ->type_name("NAME");
  add_repeatable(group, "--init", load.initial_values, "F", "Restate the initial values of the counters in F");
  add_repeatable(group, "--parameter", load.parameters, "NAME", "Declare a parameter");
  group
      .add_option_function<std::vector<std::string>>(
          "--set",
          [&](const std::vector<std::string>& settings) {
            for (const std::string& setting : settings) add_setting(setting, load);
          },
          "Fix a parameter or override a constant")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
  group
      .add_option_function<std::string>(
          "--domain",
          [&](const std::string& name) { load.domain = name == "nat" ? Domain::Naturals : Domain::Integers; },
          "Count over the naturals or the integers")
      ->check(CLI::IsMember({"nat", "int"}));
}

void add_output_options(CLI::App& group, Options& options, std::string& format) {
  group.add_option("--format", format, "The format of the answer")->check(CLI::IsMember(formats));
  group.add_option("-o,--output", options.output, "Write to FILE, in the format of its extension")->type_name("FILE");
  group.add_flag("--full", options.full, "Print a set whole, even if it does not fit the terminal");
  group.add_flag("--stats", options.stats, "Tell on standard error what each engine did");
  group.add_flag("--quiet", options.quiet, "No progress and no warnings");
}

void add_engine_options(CLI::App& group, Options& options) {
  const CLI::Validator natural = CLI::Range(0.0, 1e9).description("");
  group.add_option("--timeout", options.limits.seconds, "60 by default, 0 for none")
      ->type_name("SECONDS")
      ->check(natural);
  group.add_option("--memory", options.limits.megabytes, "2000 by default, 0 for none")
      ->type_name("MB")
      ->check(natural);
  group.add_option("--jobs", options.limits.jobs, "Run N engines at once, not all; 1 is reproducible")
      ->type_name("N")
      ->check(natural);
  group.add_option("--engine", options.engine, "Run one engine, not all")->check(CLI::IsMember(engine_names()));
  group.add_option("--seed", options.seed, "The seed of random choices")->type_name("N");
}

Format format_of(const std::string& name, const std::string& output) {
  if (!name.empty()) return formats.at(name);
  const std::string extension = std::filesystem::path(output).extension();
  const auto found = formats.find(extension.substr(extension.empty() ? 0 : 1));
  return found == formats.end() ? Format::Text : found->second;
}

}  // namespace

std::optional<Options> parse_options(int count, const char* const* arguments) {
  Options options;
  std::string format;
  CLI::App app("Computes what a counter automaton or a Petri net can reach, exactly.", "flatacc");
  app.usage("Usage: flatacc MODEL [TASK...] [OPTION...]");
  app.footer(exit_codes);
  app.get_formatter()->enable_footer_formatting(false);
  app.set_version_flag("--version", "flatacc " FLATACC_VERSION);
  app.add_option("MODEL", options.model, "A model file, or - for standard input")->type_name("");
  CLI::App& tasks =
      *app.add_option_group("Tasks", "With none, the model's properties are checked, or else post* is found");
  add_tasks(tasks, options);
  add_model_options(*app.add_option_group("Model"), options.load);
  add_output_options(*app.add_option_group("Output"), options, format);
  add_engine_options(*app.add_option_group("Limits and engines"), options);
  try {
    app.parse(count, arguments);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw usage_error(error.what());
  }
  if (options.model.empty()) throw usage_error("name a model");
  options.has_task = tasks.count_all() > 0;
  options.format = format_of(format, options.output);
  return options;
}

}  // namespace flatacc::cli
