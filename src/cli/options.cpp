#include "cli/options.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <filesystem>

#include "analysis/engines.hpp"
#include "runtime/errors.hpp"

namespace flatacc::cli {
namespace {

constexpr const char* exit_codes = R"(Exit codes:
  0  everything is answered, and every property holds
  1  a property is violated
  2  bad usage or bad input
  3  nothing is violated, but something is unknown or not exact
  4  a self-check failed: a bug in flatacc)";

constexpr const char* tasks_heading = "Tasks (with none: the model's properties, or else post*)";

const std::map<std::string, Format> formats = {{"text", Format::Text},
                                               {"json", Format::Json},
                                               {"smt2", Format::Smt2},
                                               {"isl", Format::Isl},
                                               {"semilinear", Format::Semilinear},
                                               {"mcc", Format::Mcc},
                                               {"ca", Format::SavedSet}};

InputError usage_error(std::string_view cause) {
  return InputError{fmt::format("flatacc: error: {}\nTry 'flatacc --help'.", cause)};
}

/// An option that takes one value each time it is given, so that it never swallows MODEL.
CLI::Option* add_repeatable(CLI::App& app, const char* name, std::vector<std::string>& values, const char* type,
                            const char* help) {
  return app.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
}

void add_tasks(CLI::App& app, Options& options) {
  Request& request = options.request;
  app.add_flag("--post-star", request.post_star, "The set reachable from the initial set");
  app.add_option("--pre-star", options.pre_star, "The set from which F is reachable")->type_name("F");
  app.add_flag("--relation", request.relation, "The global reachability relation");
  app.add_flag("--check", options.check, "Check the model's own properties");
  add_repeatable(app, "--never", options.never, "F", "Check that F is never reached");
  add_repeatable(app, "--reachable", options.reachable, "F", "Check that F can be reached");
  add_repeatable(app, "--ltl", options.ltl, "F", "Check that every fair run satisfies F");
  add_repeatable(app, "--properties", options.property_files, "FILE", "Check a contest or TAPAAL property file");
  app.add_flag("--deadlock", options.deadlock, "Check that no deadlock is reached");
  app.add_flag("--live", request.live, "Check that every transition can always fire again");
  app.add_flag("--safe-parameters", request.safe_parameters, "The parameter values for which each property holds");
  app.add_flag("--bounds", request.bounds, "Each counter's largest value, and the transitions that never fire");
  app.add_flag("--count", request.count, "The number of reachable configurations");
  app.add_flag("--classify", request.classify, "The flat classes that the system belongs to");
  app.add_option("--compare", request.compare, "Check that post* equals a saved set")->type_name("FILE");
  app.add_option("--verify", request.verify, "Check a certificate")->type_name("FILE");
  app.add_flag("--path-scheme", request.path_scheme, "A semilinear path scheme that gives post*");
  CLI::Option* reduce = app.add_flag("--reduce", request.reduction, "Write the reduced model to -o FILE");
  CLI::Option* flatten = app.add_flag("--flatten", options.flatten, "Write the flat automaton to -o FILE");
  app.add_flag("--convert", options.convert, "Write the model to -o FILE")->excludes(reduce, flatten->excludes(reduce));
}

void add_setting(const std::string& setting, LoadOptions& load) {
  const std::size_t sign = setting.rfind('=');
  const std::optional<Integer> value =
      sign == std::string::npos ? std::nullopt : Integer::parse(CLI::detail::trim_copy(setting.substr(sign + 1)));
  if (!value) throw usage_error(fmt::format("--set needs NAME=INTEGER, not '{}'", setting));
  load.settings[CLI::detail::trim_copy(setting.substr(0, sign))] = *value;
}

void add_model_options(CLI::App& app, LoadOptions& load) {
  app.add_option("--input-format", load.format, "The model's format, if its extension does not tell")
      ->type_name("NAME");
  add_repeatable(app, "--init", load.initial_values, "F", "Restate the initial values of the counters in F");
  add_repeatable(app, "--parameter", load.parameters, "NAME", "Declare a parameter");
  app.add_option_function<std::vector<std::string>>(
         "--set",
         [&](const std::vector<std::string>& settings) {
           for (const std::string& setting : settings) add_setting(setting, load);
         },
         "Fix a parameter or override a constant")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
  app.add_option_function<std::string>(
         "--domain",
         [&](const std::string& name) { load.domain = name == "nat" ? Domain::Naturals : Domain::Integers; },
         "Count over the naturals or the integers")
      ->type_name("")
      ->check(CLI::IsMember({"nat", "int"}));
}

void add_output_options(CLI::App& app, Options& options, std::string& format) {
  app.add_option("--format", format, "The format of the answer")->type_name("")->check(CLI::IsMember(formats));
  app.add_option("-o,--output", options.output, "Write to FILE, in the format of its extension")->type_name("FILE");
  app.add_flag("--full", options.full, "Print a set whole, even if it does not fit the terminal");
  app.add_flag("--stats", options.stats, "Tell on standard error what each engine did");
  app.add_flag("--quiet", options.quiet, "No progress and no warnings");
}

void add_engine_options(CLI::App& app, Options& options) {
  const CLI::Validator natural = CLI::Range(0.0, 1e9).description("");
  app.add_option("--timeout", options.limits.seconds, "60 by default, 0 for none")
      ->type_name("SECONDS")
      ->check(natural);
  app.add_option("--memory", options.limits.megabytes, "2000 by default, 0 for none")->type_name("MB")->check(natural);
  app.add_option("--jobs", options.limits.jobs, "Run N engines at once, not all; 1 is reproducible")
      ->type_name("N")
      ->check(natural);
  app.add_option("--engine", options.request.engine, "Run one engine, not all")
      ->type_name("")
      ->check(CLI::IsMember(engine_names()));
  app.add_option("--ltl-engine", options.request.ltl.engine, "Run one LTL engine, not the best few")
      ->type_name("")
      ->check(CLI::IsMember(ltl_engine_names()));
  add_repeatable(app, "--ltl-without", options.request.ltl.without, "", "Switch off an LTL inclusion or reduction")
      ->check(CLI::IsMember(ltl_technique_names()));
  app.add_flag("!--no-reduce", options.request.may_reduce, "Work on the model as it is");
  app.add_option("--seed", options.request.seed, "The seed of random choices")->type_name("N");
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
  app.option_defaults()->group(tasks_heading);
  add_tasks(app, options);
  app.option_defaults()->group("Model");
  add_model_options(app, options.load);
  app.option_defaults()->group("Output");
  add_output_options(app, options, format);
  app.option_defaults()->group("Limits and engines");
  add_engine_options(app, options);
  try {
    app.parse(count, arguments);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw usage_error(error.what());
  }
  if (options.model.empty()) throw usage_error("name a model");
  options.has_task = std::ranges::any_of(app.parse_order(),
                                         [](const CLI::Option* given) { return given->get_group() == tasks_heading; });
  options.format = format_of(format, options.writes_model() ? "" : options.output);
  return options;
}

}  // namespace flatacc::cli
