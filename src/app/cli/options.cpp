#include "app/cli/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <filesystem>
#include <limits>
#include <ranges>
#include <set>

#include "app/cli/arguments.hpp"
#include "app/cli/manual.hpp"
#include "app/cli/output.hpp"
#include "base/errors.hpp"
#include "engines/ltl/options.hpp"
#include "engines/registry.hpp"
#include "grammar/source.hpp"
#include "io/formats/load.hpp"

namespace flatacc::cli {
namespace {

constexpr const char* tasks_heading = "Tasks (with none: the model's properties, or else post*)";
constexpr int most_witnesses = 1000;
constexpr auto largest_seed = static_cast<double>(std::numeric_limits<std::uint64_t>::max());

const std::map<std::string, Format> formats = {{"text", Format::Text},
                                               {"json", Format::Json},
                                               {"smt2", Format::Smt2},
                                               {"isl", Format::Isl},
                                               {"semilinear", Format::Semilinear},
                                               {"ndd", Format::Ndd},
                                               {"mcc", Format::Mcc},
                                               {"chc", Format::Chc},
                                               {"ca", Format::SavedSet}};

InputError usage_error(std::string_view cause) {
  return InputError{fmt::format("flatacc: error: {}\nTry 'flatacc --help'.", cause)};
}

/// An option that takes one value each time it is given, so that it never swallows MODEL.
/// It is no list to CLI11, which would split a value in brackets and take `[]` for none.
CLI::Option* add_repeatable(CLI::App& app, const char* name, std::vector<std::string>& values, const char* type,
                            const char* help) {
  const auto add = [&values](const std::string& value) { values.push_back(value); };
  return app.add_option_function<std::string>(name, add, help)->type_name(type)->trigger_on_parse();
}

/// The help shows the choices as `a|b|c`, where the shell completions find them too.
void limit_to(CLI::Option* option, const std::vector<std::string>& choices) {
  option->type_name(fmt::to_string(fmt::join(choices, "|")))->check([choices](const std::string& given) -> std::string {
    if (std::ranges::find(choices, given) != choices.end()) return "";
    return fmt::format("{} is not one of {}{}", cited(given), fmt::join(choices, ", "), suggestion(given, choices));
  });
}

void add_tasks(CLI::App& app, Options& options) {
  Request& request = options.query.request;
  app.add_flag("--post-star", request.post_star, "The set reachable from the initial set");
  app.add_option("--pre-star", options.query.pre_star, "The set from which F is reachable")->type_name("F");
  app.add_flag("--relation", request.relation, "The global reachability relation");
  app.add_flag("--check", options.query.check, "Check the model's own properties");
  add_repeatable(app, "--property", options.query.chosen, "NAME", "Check only this property, or this family of them");
  add_repeatable(app, "--never", options.query.never, "F", "Check that F is never reached");
  add_repeatable(app, "--always", options.query.always, "F", "Check that F holds in all that is reached");
  add_repeatable(app, "--reachable", options.query.reachable, "F", "Check that F can be reached");
  add_repeatable(app, "--ltl", options.query.ltl, "F", "Check that every fair run satisfies F");
  add_repeatable(app, "--ctl", options.query.ctl, "F", "Check that F, in CTL, is true at the start");
  add_repeatable(app, "--properties", options.query.property_files, "FILE", "Check a contest or TAPAAL property file");
  app.add_flag("--deadlock", options.query.deadlock, "Check that no deadlock is reached");
  app.add_flag("--terminates", options.query.terminates, "Check that every fair run ends");
  app.add_flag("--live", request.live, "Check that every transition can always fire again");
  app.add_flag("--sound", request.sound, "Check that a workflow net is sound");
  app.add_flag("--safe-parameters", request.safe_parameters, "The parameter values for which each property holds");
  app.add_flag("--bounds", request.bounds, "Each counter's largest value, and the transitions that never fire");
  app.add_flag("--count", request.count, "The number of reachable configurations");
  app.add_flag("--state-space", request.state_space, "The count, the number of steps, and the most tokens");
  app.add_flag("--classify", request.classify, "The flat classes that the system belongs to");
  app.add_option("--compare", request.compare, "Check that post* equals a saved set")->type_name("FILE");
  app.add_option("--verify", request.verify, "Check a certificate")->type_name("FILE");
  app.add_flag("--path-scheme", request.path_scheme, "A semilinear path scheme that gives post*");
  app.add_option("--replay", options.replay, "Fire a word, or the witnesses of a saved answer")->type_name("WORD");
  app.add_flag("--simulate", options.simulate, "Step through the model at a prompt");
  CLI::Option* reduce = app.add_flag("--reduce", request.reduction, "Write the reduced model to -o FILE");
  CLI::Option* flatten = app.add_flag("--flatten", options.flatten, "Write the flat automaton to -o FILE");
  app.add_flag("--convert", options.convert, "Write the model to -o FILE")->excludes(reduce, flatten->excludes(reduce));
}

/// They ask no engine, so they combine only with the properties that a single configuration can violate.
void check_stepping(const CLI::App& app, const Options& options) {
  if (!options.replay && !options.simulate) {
    if (app.count("--start") > 0)
      throw usage_error("--start goes with --replay or --simulate; --init restates the initial set");
    return;
  }
  const std::set<std::string> tasks = {"--replay",    "--simulate", "--never", "--always",
                                       "--reachable", "--property", "--check"};
  const std::set<std::string> outputs = {"--report", "--certificate", "--witnesses"};
  for (const CLI::Option* given : app.parse_order()) {
    const std::string name = given->get_name();
    if (given->get_group() == tasks_heading ? !tasks.contains(name) : outputs.contains(name)) {
      throw usage_error(name + " does not go with --replay or --simulate");
    }
  }
  if (options.format != Format::Text && options.format != Format::Json)
    throw usage_error("--replay writes text or JSON");
  if (options.simulate && (options.model == "-" || options.format != Format::Text || !options.output.empty())) {
    throw usage_error("--simulate reads its commands from standard input, and writes text to standard output");
  }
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
  app.add_option("--net", load.net, "The net to read, if the file has several")->type_name("NAME");
  app.add_flag("--untimed", load.untimed, "Drop a net's time intervals and delays");
  app.add_option("--unfolding-limit", load.unfolding_limit, "The most transitions to unfold a coloured net to")
      ->type_name("N")
      ->check(number_up_to(largest_limit));
  add_repeatable(app, "--init", load.initial_values, "F", "Restate the initial values of the counters in F");
  add_repeatable(app, "--parameter", load.parameters, "NAME",
                 "Declare a parameter, or make one of the size of a colour class");
  const auto set = [&](const std::string& setting) { add_setting(setting, load); };
  app.add_option_function<std::string>("--set", set, "Fix a parameter or override a constant")
      ->type_name("NAME=VALUE")
      ->trigger_on_parse();
  const auto set_domain = [&](const std::string& name) {
    load.domain = name == "nat" ? Domain::Naturals : Domain::Integers;
  };
  limit_to(app.add_option_function<std::string>("--domain", set_domain, "Count over the naturals or the integers"),
           {"nat", "int"});
}

void add_output_options(CLI::App& app, Options& options, std::string& format) {
  const auto names = std::views::keys(formats);
  limit_to(app.add_option("--format", format, "The format of the answer"), {names.begin(), names.end()});
  app.add_option("-o,--output", options.output, "Write to FILE, in the format of its extension")->type_name("FILE");
  app.add_option("--report", options.report, "Also write a page with a diagram and a plot")->type_name("FILE.html");
  app.add_option("--certificate", options.certificate, "Also write evidence: JSON, or SMT-LIB for a .smt2 file")
      ->type_name("FILE");
  app.add_flag("--allow-exists", options.allow_exists, "Let a set in JSON, SMT-LIB or isl have 'exists'");
  add_repeatable(app, "--project", options.projection, "X,Y", "Give sets over these variables alone");
  app.add_flag("--invariants", options.invariants, "Give only the equalities, congruences and bounds of a set");
  app.add_flag("--readable", options.readable, "In JSON, also give each set as a simplified formula");
  app.add_flag("--full", options.full, "Print a set whole, even if it does not fit the terminal");
  app.add_flag("--steps", options.steps, "Also print each witness step by step");
  app.add_option("--witnesses", options.witnesses, "List up to N witnesses of a property, with different ends")
      ->type_name("N")
      ->check(CLI::Range(1, most_witnesses).description(""));
  app.add_flag("--stats", options.stats, "Tell on standard error what each engine did");
  const auto trace = [&] { options.limits.trace = [](std::string_view line) { tell(line); }; };
  app.add_flag_callback("--trace", trace, "Tell on standard error what the engines try, as they go");
  app.add_flag("--quiet", options.quiet, "No progress and no warnings");
}

void add_engine_options(CLI::App& app, Options& options) {
  const CLI::Validator natural = number_up_to(largest_limit);
  app.add_option("--timeout", options.limits.seconds, "60 by default, 0 for none")
      ->type_name("SECONDS")
      ->check(natural);
  app.add_option("--memory", options.limits.megabytes, "2000 by default, 0 for none")->type_name("MB")->check(natural);
  app.add_option("--jobs", options.limits.jobs, "Run N engines at once, not one for each core; 1 is reproducible")
      ->type_name("N")
      ->check(natural);
  limit_to(app.add_option("--engine", options.query.request.settings.engine, "Run one engine, not all"),
           engine_names());
  limit_to(
      app.add_option("--ltl-engine", options.query.request.settings.ltl_engine, "Run one LTL engine, not the best few"),
      ltl::engine_names());
  limit_to(add_repeatable(app, "--ltl-without", options.query.request.settings.ltl_without, "",
                          "Switch off an LTL inclusion or reduction"),
           ltl::technique_names());
  app.add_flag("--require-checked", options.query.request.settings.requires_checked,
               "Take an answer that is only trusted for unknown");
  const auto keep_model = [&](std::int64_t count) { options.query.request.settings.may_transform = count <= 0; };
  app.add_flag_function("--no-reduce", keep_model, "Work on the model as it is");
  app.add_option("--seed", options.query.request.settings.seed, "The seed of random choices")
      ->type_name("N")
      ->check(number_up_to(largest_seed));
}

Format format_of(const std::string& name, const std::string& output) {
  if (!name.empty()) return formats.at(name);
  const std::string extension = std::filesystem::path(output).extension();
  const auto found = formats.find(extension.substr(extension.empty() ? 0 : 1));
  return found == formats.end() ? Format::Text : found->second;
}

std::vector<OptionHelp> help_of(const CLI::App& app) {
  std::vector<OptionHelp> all;
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_lnames().empty()) continue;
    all.push_back({option->get_lnames().front(), option->get_expected_min() == 0 ? "" : option->get_type_name(),
                   option->get_description(), option->get_group()});
  }
  return all;
}

/// For the options that change how sets are given.
void require_a_set(Query& query) {
  if (!std::exchange(query.has_task, true)) query.request.post_star = true;
  if (query.request.relation || (!query.request.post_star && !query.pre_star)) {
    throw usage_error("--project and --invariants are for --post-star and --pre-star, and not for --relation");
  }
}

InputError stray_argument(const CLI::App& app) {
  const std::string word = app.remaining().front();
  if (!word.starts_with('-'))
    return usage_error(fmt::format("unexpected {}: name one model, and quote a formula", cited(word)));
  std::vector<std::string> names = {"--suite"};
  for (const OptionHelp& option : help_of(app)) names.push_back("--" + option.name);
  return usage_error(
      fmt::format("unknown option {}{}", cited(word), suggestion(word.substr(0, word.find('=')), names)));
}

}  // namespace

std::vector<std::pair<std::string, const char*>> Options::inputs() const {
  std::vector<std::pair<std::string, const char*>> files = {{model, "the model"}};
  for (const std::string& path : query.property_files) files.emplace_back(path, "the properties");
  if (query.request.compare) files.emplace_back(*query.request.compare, "the saved set");
  if (query.request.verify) files.emplace_back(*query.request.verify, "the certificate");
  if (replays_file()) files.emplace_back(*replay, "the witness");
  return files;
}

bool Options::replays_file() const {
  if (!replay) return false;
  const std::string extension = extension_of(*replay);
  std::error_code no_path;
  return extension == "json" || extension == "txt" ||
         (replay->find_first_of("./") != std::string::npos && std::filesystem::exists(*replay, no_path));
}

SetForm Options::set_form() const {
  if (invariants) return SetForm::QuantifierFree;
  if (format == Format::Semilinear) return SetForm::Sums;
  const bool has_exists =
      format == Format::Text || format == Format::SavedSet || (allow_exists && format != Format::Ndd);
  return has_exists ? SetForm::Exists : SetForm::QuantifierFree;
}

std::optional<Options> parse_options(int count, const char* const* arguments) {
  Options options;
  std::string format;
  CLI::App app(purpose, "flatacc");
  app.usage(
      "Usage: flatacc MODEL [TASK...] [OPTION...]\n       flatacc --suite DIR [OPTION...]    (see flatacc --suite DIR "
      "--help)");
  app.footer(fmt::format("Exit codes:\n{}", exit_code_help));
  app.get_formatter()->enable_footer_formatting(false);
  app.set_version_flag("--version", "flatacc " FLATACC_VERSION);
  std::string generated;
  limit_to(app.add_option("--generate", generated, "Print the manual page, or a shell's completions"),
           {"man", "bash", "zsh", "fish"});
  app.add_option("MODEL", options.model, "A model file, or - for standard input")->type_name("");
  // `--check=false` would name a task, and do none.
  app.option_defaults()->group(tasks_heading)->disable_flag_override();
  add_tasks(app, options);
  app.option_defaults()->group("Model")->disable_flag_override(false);
  add_model_options(app, options.load);
  app.add_option("--start", options.start, "Replay or simulate from an initial configuration in F")->type_name("F");
  app.option_defaults()->group("Output");
  add_output_options(app, options, format);
  app.option_defaults()->group("Limits and engines");
  add_engine_options(app, options);
  try {
    if (!parse_arguments(app, count, arguments)) return std::nullopt;
  } catch (const CLI::ExtrasError&) {
    throw stray_argument(app);
  } catch (const CLI::ParseError& error) {
    throw usage_error(error.what());
  }
  if (!generated.empty()) {
    deliver("-", generate(generated, help_of(app)));
    return std::nullopt;
  }
  if (options.model.empty()) throw usage_error("name a model");
  options.query.has_task = std::ranges::any_of(
      app.parse_order(), [](const CLI::Option* given) { return given->get_group() == tasks_heading; });
  if (!options.projection.empty() || options.invariants) require_a_set(options.query);
  if (!options.query.has_task && !options.report.empty()) options.query.request.post_star = true;
  options.query.request.certificate = !options.certificate.empty();
  options.query.request.settings.needs_invariants = extension_of(options.certificate) == "smt2";
  if (options.flatten) options.query.request.path_scheme = true;
  options.load.accepts_part = options.query.has_task && !options.writes_model() && options.report.empty() &&
                              !options.replay && !options.simulate && options.witnesses == 1;
  options.format = format_of(format, options.writes_model() ? "" : options.output);
  check_stepping(app, options);
  Request& request = options.query.request;
  request.state_space = request.state_space || (request.count && options.format == Format::Mcc);
  request.count = request.count || request.state_space;
  if (options.format == Format::Chc && options.query.request.post_star) options.query.check = true;
  return options;
}

}  // namespace flatacc::cli
