#include "app/cli/command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>

#include "app/cli/exit_code.hpp"
#include "app/cli/file_uses.hpp"
#include "app/cli/output.hpp"
#include "app/cli/process.hpp"
#include "app/cli/stepping.hpp"
#include "app/cli/suite_command.hpp"
#include "app/cli/supervisor.hpp"
#include "app/report/html/markup.hpp"
#include "app/report/html/model_page.hpp"
#include "app/report/left_out.hpp"
#include "app/report/set_view.hpp"
#include "app/simulate/further.hpp"
#include "base/errors.hpp"
#include "io/certificates/json.hpp"
#include "io/certificates/script.hpp"
#include "io/formats/comments.hpp"
#include "io/formats/save.hpp"
#include "model/net_notes.hpp"
#include "questions/analysis.hpp"
#include "questions/mistakes.hpp"

namespace flatacc::cli {
namespace {

// Writing the answer may go on a little past the time limit, or there would be nothing to show for the time.
constexpr double seconds_to_write_a_late_answer = 0.15;

void refuse_clashing_files(const Options& options) {
  FileUses files;
  for (const auto& [path, role] : options.inputs()) files.reads(path, role);
  if (options.output.empty() || options.writes_model()) files.writes("-", "");
  files.writes(options.output, "-o");
  files.writes(options.report, "--report");
  files.writes(options.certificate, "--certificate");
}

/// One run on one model. Threads may outlast its methods, so it is never destroyed.
class ModelCommand {
 public:
  explicit ModelCommand(Options options) : options_(std::move(options)), budget_(options_.limits) {}

  ExitCode run() {
    refuse_clashing_files(options_);
    load();
    if (options_.replay || options_.simulate) return step_through(options_, document_, budget_);
    Result result = analyse();
    if (options_.witnesses > 1) list_witnesses(result);
    warn_about_post_star(result);
    const bool is_complete = show(result);
    if (!options_.report.empty()) {
      deliver(options_.report,
              html::page(options_.model, html::model_markup(shown(), asked_, result, budget_for_writing())));
    }
    if (!options_.certificate.empty()) write_certificate(result);
    if (options_.stats) print_statistics(result);
    if (has_violation(result)) return ExitCode::Violated;
    return is_complete ? ExitCode::Answered : ExitCode::Unknown;
  }

 private:
  void load() {
    const auto job = [this](const auto&) {
      document_ = load_document(options_.model, options_.load, budget_);
      if (options_.replay || options_.simulate) return;
      Request request = make_request(options_.query, document_, options_.model, budget_);
      request.set_form = options_.set_form();
      projection_ = named_variables(document_.model, options_.projection, options_.model);
      if (options_.format == Format::Text || !options_.report.empty()) labelled_ = with_labels(document_);
      // The workflow's start may not be the file's, and the part of a net lacks what would use it.
      // Clauses that never apply are usual in what verifiers emit.
      // So are the local states that no colour gets to, where colours are counted.
      const NetNotes& notes = notes_of(document_);
      if (!options_.quiet && !request.sound && !notes.partial && !notes.counts_colours() && !document_.horn) {
        suspicions_ = mistakes_.emplace(shown()).in_structure(request);
      }
      asked_ = request.properties;
      analysis_.emplace(document_, std::move(request), budget_);
    };
    if (!supervise(budget_, job, progress([] { return std::string("reading the model"); }))) {
      throw Stopped(budget_.stop_reason());
    }
    if (options_.quiet) return;
    for (const std::string& warning : document_.warnings) tell(warning + '\n');
    warn(suspicions_);
  }

  const Document& shown() const { return labelled_ ? *labelled_ : document_; }

  void warn(const std::vector<std::string>& phrases) const {
    for (const std::string& phrase : phrases) tell(fmt::format("{}: warning: {}\n", options_.model, phrase));
  }

  /// Scripts that read another format should not wait for a solver to start.
  void warn_about_post_star(const Result& result) {
    if (!mistakes_ || options_.format != Format::Text || !result.post_star) return;
    if (const Approximation& found = result.post_star->best; found.precision == Precision::Exact) {
      warn(mistakes_->in_post_star(found.set, budget_));
    }
  }

  Result analyse() {
    // Statistics are complete only when the losers have returned.
    const auto job = [this](const std::function<void()>& done) {
      analysis_->run(options_.stats || !options_.report.empty() ? nullptr : done);
    };
    supervise(budget_, job, progress([this] {
                return fmt::format("working on {}", fmt::join(open_questions(analysis_->result()), ", "));
              }));
    return analysis_->result();
  }

  void list_witnesses(Result& result) {
    lister_.emplace(document_.model, asked_, result, options_.query.request.settings);
    supervise(
        budget_, [this](const auto&) { lister_->run(options_.witnesses, budget_); },
        progress([] { return std::string("looking for more witnesses"); }));
    lister_->report(result);
    result.seconds = budget_.elapsed_seconds();
  }

  /// Returns whether all that was asked is answered, which takes the projection too.
  bool show(Result result) const {
    const Budget budget = budget_for_writing();
    const Model& model = document_.model;
    if (!projection_.empty()) project_sets(model, projection_, options_.set_form(), result, budget);
    if (options_.invariants) keep_invariants(model, result, budget);
    result.seconds += budget.elapsed_seconds();
    const bool is_set_file = options_.format != Format::Text && options_.format != Format::Json;
    if (is_set_file && !projection_.empty()) {
      const Document narrow{.model = narrow_to(model, projection_, result)};
      write(narrow, result, budget);
    } else {
      write(options_.format == Format::Text ? shown() : document_, result, budget);
    }
    return open_questions(result).empty();
  }

  void write(const Document& subject, const Result& result, const Budget& budget) const {
    const auto answer = [&] { return render(options_, subject, result, budget); };
    if (!options_.writes_model()) return deliver(options_.output, answer());
    const Document* model =
        options_.convert ? &document_ : (options_.flatten ? result.flat_model : result.reduced_model).get();
    if (model != nullptr) {
      const std::vector<std::string> warnings = export_warnings(*model, options_.output, budget);
      deliver(options_.output, document_text(*model, options_.output, budget));
      if (!warnings.empty() && !options_.quiet) tell(fmt::format("{}\n", fmt::join(warnings, "\n")));
    }
    if (is_file(options_.output)) {
      deliver("-", answer());
    } else if (!options_.quiet) {
      tell(answer());
    }
  }

  void write_certificate(const Result& result) const {
    const Certificate certificate = result.certificate ? *result.certificate : blank_certificate(document_.model);
    const std::vector<std::string> left_out = left_out_of_certificate(result);
    const std::string omission =
        left_out.empty() ? "" : fmt::format("the certificate leaves out {}", fmt::join(left_out, ", "));
    deliver(options_.certificate,
            extension_of(options_.certificate) == "smt2"
                ? commented(";", omission) + certificate_script(document_.model, certificate, budget_for_writing())
                : certificate_json(certificate, left_out));
    if (!omission.empty() && !options_.quiet) warn({omission});
  }

  std::function<std::string()> progress(std::function<std::string()> status) const {
    return options_.quiet ? nullptr : std::move(status);
  }

  Budget budget_for_writing() const {
    if (budget_.stop_reason() != StopReason::None) return Budget({.seconds = seconds_to_write_a_late_answer});
    Limits limits = options_.limits;
    if (const auto left = budget_.remaining_seconds()) limits.seconds = *left + seconds_to_write_a_late_answer;
    return Budget(limits);
  }

  Options options_;
  Budget budget_;
  Document document_;
  std::optional<Document> labelled_;
  std::optional<MistakeFinder> mistakes_;
  std::vector<std::string> suspicions_;
  std::vector<Property> asked_;
  std::vector<Var> projection_;
  std::optional<Analysis> analysis_;
  std::optional<WitnessLister> lister_;
};

/// The options may be the very thing that is wrong, so this does not parse them.
bool asks_for_json(std::span<const char* const> arguments) {
  const auto is_format = [](std::string_view option, std::string_view value) {
    return option == "--format" && value == "json";
  };
  return std::ranges::adjacent_find(arguments, is_format) != arguments.end() ||
         std::ranges::any_of(arguments, [](std::string_view word) { return word == "--format=json"; });
}

ExitCode run(int count, const char* const* arguments, std::optional<ModelCommand>& command) {
  const auto fail = [&](ExitCode code, const std::string& message) {
    tell(message + '\n');
    if (asks_for_json({arguments, static_cast<std::size_t>(count)})) deliver_json_error(code, message);
    return code;
  };
  try {
    if (is_suite_command(count, arguments)) return run_suite_command(count, arguments, catch_interrupts());
    std::optional<Options> options = parse_options(count, arguments);
    if (!options) return ExitCode::Answered;
    options->limits.interrupt = &catch_interrupts();
    return command.emplace(std::move(*options)).run();
  } catch (const InputError& error) {
    return fail(ExitCode::BadInput, error.what());
  } catch (const Stopped& stop) {
    return fail(ExitCode::Unknown, fmt::format("flatacc: no answer: {}", stop.what()));
  } catch (const std::bad_alloc&) {
    return fail(ExitCode::Unknown, "flatacc: no answer: out of memory");
  } catch (const std::exception& bug) {
    return fail(ExitCode::SelfCheckFailed,
                fmt::format("flatacc: no answer, because of a bug in flatacc: {}", bug.what()));
  }
}

}  // namespace

void run_and_exit(int count, const char* const* arguments) {
  prepare_process();
  std::optional<ModelCommand> command;
  const ExitCode code = run(count, arguments, command);
  std::fflush(nullptr);
  std::_Exit(static_cast<int>(code));
}

}  // namespace flatacc::cli
