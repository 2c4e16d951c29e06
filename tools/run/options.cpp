// Parses the command line of `davsim run`.
#include "tools/run/options.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cstdlib>
#include <iostream>

#include "model/base/config/config.h"
#include "runtime/host/choices/check_names.h"
#include "runtime/host/choices/log_levels.h"
#include "runtime/host/choices/protocol.h"
#include "tools/run/gdb/debugger.h"
#include "tools/support/bad_input.h"
#include "tools/support/command_line.h"

namespace davsim::run {
namespace {

namespace fs = std::filesystem;
namespace po = boost::program_options;
using support::repeated_value;
using support::text_value;

constexpr const char* kUsage = R"(Usage: davsim run [OPTIONS] PROGRAM [ARGS]
       davsim run [OPTIONS] CASE.toml

Runs a program built with `davsim cc`, or the launch that a case file describes, and shows its
cycles and findings. Everything after PROGRAM belongs to the program. Options win over a case.

)";

constexpr const char* kNotes = R"(
Exit status: the program's own, or 1 for a case with wrong data or too many cycles;
2 for wrong usage or bad input; 3 if any finding is an error, or with --warnings-as-errors a warning.

Examples:
  davsim run ./softmax --rows 512
  davsim run --set gm_to_ub.latency=600 --report report ./softmax
  davsim run --checks race --suppress race:softmax.asc:40 ./softmax
  davsim run --config Ascend950DT_9582 --skip mmad ./matmul
  davsim run --log info,pipe=trace --log-file softmax.log ./softmax
  davsim run --trace 'y[3,17]' cases/softmax.toml
  davsim run --watch softmax.asc:40,block=3,occurrence=2,save=seen ./softmax
  davsim run --gdb cases/softmax.toml
  davsim run --variant 2 cases/softmax.toml
  davsim run --kernel build/add.so add.toml
)";

bool is_case_name(const std::string& word) { return boost::algorithm::iends_with(word, ".toml"); }

// Options add to what the environment suppresses.
host::Suppressions gather_suppressions(const std::vector<std::string>& texts, const std::vector<std::string>& files) {
    host::Suppressions all = host::suppressions_from_environment();
    for (const std::string& text : texts) all.push_back(host::parse_suppression(text, "--suppress"));
    for (const std::string& file : files) std::ranges::move(host::read_suppressions(file), std::back_inserter(all));
    return all;
}

po::options_description describe_options() {
    po::options_description described = support::no_options();
    auto add = described.add_options();
    add("config", text_value("NAME_OR_FILE")->default_value(std::string(model::Config::kDefaultName)),
        "the chip: a bundled config or a TOML file");
    add("set", repeated_value("KEY=VALUE"), "change one figure; may be repeated");
    const std::string checks =
        fmt::format("all (the default), off, or some of {}", fmt::join(host::names_of(model::Checks::all()), ", "));
    add("checks", text_value("LIST"), checks.c_str());
    add("warnings-as-errors", "fail on a warning too");
    add("skip", text_value("PART"), "save time: leave out mmad's arithmetic, all values, or timing");
    add("start", text_value("STATE"), "what a launch finds in L2: kept (the default), first, cold or warm");
    add("suppress", repeated_value("KIND:FILE[:LINE]"), "hide a known finding; may be repeated");
    add("suppressions", repeated_value("FILE"), "the same from a file, one to a line");
    add("report", text_value("DIR"), "profile, and write report.html, report.json and more");
    add("no-profile", "write only report.json, without a profile");
    add("vcd", "also write a waveform, trace.vcd");
    add("log", text_value("LEVEL"),
        "off, info, debug or trace; also as a list with MODULE=LEVEL, for stream, dispatcher, flags, pipe and scalar");
    add("log-file", text_value("FILE"), "write the log there, and not to standard error");
    add("trace", repeated_value("NAME[INDEX]"),
        "follow this element of a case's tensor back to the inputs, and not the first wrong one; may be repeated");
    add("watch", repeated_value("FILE:LINE[,...]"),
        "print the tensors and registers that a line writes; may be repeated. Add any of core=NAME|N|all, block=N, "
        "launch=N, occurrence=N|N-M|all, type=TYPE, elements=N|all and save=DIR");
    add("gdb", "start the program or the case under gdb");
    add("gdb-arg", repeated_value("WORD"), "the same, and pass this word to gdb, as --gdb-arg=-tui; may be repeated");
    add("variant", po::value<int64_t>()->value_name("N"), "run only the N-th variant of a case's matrix, from 1");
    add("kernel", text_value("FILE"), "run a case on this kernel binary, in place of its own");
    add("version", "show the version");
    return described;
}

void read_log_options(const support::CommandLine& line, Options& options) {
    options.log = line.text("log");
    options.log ? host::parse_log_levels(*options.log, "--log") : host::log_levels_from_environment();
    options.log_file = line.text("log-file");
    if (!options.log_file) return;
    const char* inherited = std::getenv(host::kLogVariable);
    if (!options.log && !(inherited && *inherited)) throw BadInput("--log-file needs --log LEVEL");
    // It gets emptied, so a slip must not make it a case, a config or the program.
    std::error_code ignored;
    if (!options.log_file->has_filename() || is_case_name(*options.log_file) ||
        fs::equivalent(*options.log_file, options.command.front(), ignored))
        throw BadInput("--log-file is '" + options.log_file->string() + "'; expected the name of a file for the log");
}

void read_debugging_options(const support::CommandLine& line, Options& options) {
    for (const std::string& text : line.texts("trace")) options.traces.push_back(ElementName::parse(text));
    if (!options.traces.empty() && !options.names_case())
        throw BadInput("--trace needs a case file, CASE.toml; a program calls davsim_trace, from davsim/trace.h");
    for (const std::string& text : line.texts("watch")) options.watches.push_back(watch::parse_request(text));
    if (!line.has("gdb") && !line.has("gdb-arg")) return;
    require_gdb();
    options.gdb = line.texts("gdb-arg");
    // The script looks ahead in a fork of the program, which would lack other threads.
    options.overrides.emplace_back("run.host_threads=1");
}

}  // namespace

bool Options::names_case() const { return is_case_name(command.front()); }

std::optional<Options> parse_options(const std::vector<std::string>& arguments) {
    const auto is_program = [](const std::string& word) { return !is_case_name(word); };
    const auto line = support::parse_command_line({"run", kUsage, kNotes, is_program}, describe_options(), arguments);
    if (!line) return std::nullopt;
    if (line->has("version")) {
        std::cout << "davsim " DAVSIM_VERSION "\n";
        return std::nullopt;
    }
    Options options;
    options.command = line->operands;
    if (options.command.empty()) throw BadInput("no program to run; see `davsim run --help`");
    if (options.names_case() && options.command.size() > 1) {
        throw BadInput("a case takes no arguments, such as '" + options.command[1] +
                       "'; `davsim test` runs many cases");
    }
    if (line->has("variant")) options.variant = line->values["variant"].as<int64_t>();
    if (options.variant && !options.names_case()) throw BadInput("--variant needs a case file, CASE.toml");
    options.kernel = line->text("kernel");
    if (options.kernel && !options.names_case()) throw BadInput("--kernel needs a case file, CASE.toml");
    const char* checks = std::getenv(host::kChecksVariable);
    options.checks_given = line->has("checks") || (checks && *checks);
    options.overrides = line->texts("set");
    if (const auto part = line->text("skip")) options.overrides.push_back("run.skip=" + *part);
    if (const auto state = line->text("start")) options.overrides.push_back("run.start=" + *state);
    options.config = line->values["config"].as<std::string>();
    options.config_given = !line->values["config"].defaulted();
    options.report_folder = line->text("report");
    options.profiles = options.report_folder && !line->has("no-profile");
    options.warnings_as_errors = line->has("warnings-as-errors");
    options.waveform = line->has("vcd");
    if (options.waveform && !options.profiles) throw BadInput("--vcd needs --report DIR, without --no-profile");
    const auto chosen = line->text("checks");
    options.checks = chosen ? host::parse_checks(*chosen, "--checks") : host::checks_from_environment();
    options.suppressions = gather_suppressions(line->texts("suppress"), line->texts("suppressions"));
    read_log_options(*line, options);
    read_debugging_options(*line, options);
    return options;
}

}  // namespace davsim::run
