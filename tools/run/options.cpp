// Parses the command line of `davsim run`.
#include "tools/run/options.h"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/program_options.hpp>
#include <cstdlib>
#include <iostream>

#include "model/config/config.h"
#include "runtime/host/check_names.h"
#include "runtime/host/protocol.h"

namespace davsim::run {
namespace {

namespace po = boost::program_options;

constexpr const char* kUsage = R"(Usage: davsim run [OPTIONS] PROGRAM [ARGS]
       davsim run [OPTIONS] CASE.toml

Runs a program built with `davsim cc`, or the launch that a case file describes, and shows its
cycles and findings. Everything after PROGRAM belongs to the program. Options win over a case.

)";

constexpr const char* kNotes = R"(
Exit status: the program's own, or 1 for a case with wrong data or too many cycles;
2 for wrong usage or bad input; 3 if any finding is an error.

Examples:
  davsim run ./softmax --rows 512
  davsim run --set gm_to_ub.latency=600 --report report ./softmax
  davsim run --checks race --suppress race:softmax.asc:40 ./softmax
  davsim run --config Ascend950DT_9582 --skip mmad ./matmul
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

}  // namespace

bool Options::names_case() const { return is_case_name(command.front()); }

std::optional<Options> parse_options(const std::vector<std::string>& arguments) {
    Options options;
    std::vector<std::string> suppressions;
    std::vector<std::string> suppression_files;
    po::options_description described("Options", 100);
    auto add = described.add_options();
    add("config",
        po::value(&options.config)->value_name("NAME_OR_FILE")->default_value(std::string(model::Config::kDefaultName)),
        "the chip: a bundled config or a TOML file");
    add("set", po::value(&options.overrides)->value_name("KEY=VALUE"), "change one figure; may be repeated");
    add("checks", po::value<std::string>()->value_name("LIST"),
        "all (the default), off, or some of race,flag-misuse,out-of-bounds,uninitialized");
    add("skip", po::value<std::string>()->value_name("PART"),
        "save time: leave out mmad's arithmetic, all values, or timing");
    add("suppress", po::value(&suppressions)->value_name("KIND:FILE[:LINE]"), "hide a known finding; may be repeated");
    add("suppressions", po::value(&suppression_files)->value_name("FILE"), "the same from a file, one to a line");
    add("report", po::value<std::string>()->value_name("DIR"), "profile, and write report.html, report.json and more");
    add("no-profile", "write only report.json, without a profile");
    add("vcd", "also write a waveform, trace.vcd");
    add("variant", po::value<int64_t>()->value_name("N"), "run only the N-th variant of a case's matrix, from 1");
    add("kernel", po::value<std::string>()->value_name("FILE"),
        "run a case on this kernel binary, in place of its own");
    add("help,h", "show this text");
    add("version", "show the version");

    // Boost also shows this parser each option's value on its own, to ask whether that is an option. So it leaves a
    // lone word alone, and such a word comes back as positional.
    const auto take_command = [](std::vector<std::string>& words) {
        std::vector<po::option> taken;
        if (words.size() < 2 || words.front().starts_with('-') || is_case_name(words.front())) return taken;
        for (const std::string& word : words) taken.emplace_back("", std::vector{word}).original_tokens = {word};
        words.clear();
        return taken;
    };

    po::variables_map values;
    try {
        // Abbreviations would break as soon as another option began the same way.
        const po::parsed_options parsed =
            po::command_line_parser(arguments)
                .options(described)
                .style(po::command_line_style::default_style & ~po::command_line_style::allow_guessing)
                .extra_style_parser(take_command)
                .run();
        po::store(parsed, values);
        po::notify(values);
        options.command = po::collect_unrecognized(parsed.options, po::include_positional);
    } catch (const po::error& error) {
        throw std::runtime_error(std::string(error.what()) + "; see `davsim run --help`");
    }

    if (values.contains("help")) {
        std::cout << kUsage << described << kNotes;
        return std::nullopt;
    }
    if (values.contains("version")) {
        std::cout << "davsim " DAVSIM_VERSION "\n";
        return std::nullopt;
    }
    if (options.command.empty()) throw std::runtime_error("no program to run; see `davsim run --help`");
    if (options.names_case() && options.command.size() > 1) {
        throw std::runtime_error("a case takes no arguments, such as '" + options.command[1] +
                                 "'; `davsim test` runs many cases");
    }
    if (values.contains("variant")) options.variant = values["variant"].as<int64_t>();
    if (options.variant && !options.names_case()) throw std::runtime_error("--variant needs a case file, CASE.toml");
    if (values.contains("kernel")) options.kernel = values["kernel"].as<std::string>();
    if (options.kernel && !options.names_case()) throw std::runtime_error("--kernel needs a case file, CASE.toml");
    const char* checks = std::getenv(host::kChecksVariable);
    options.checks_given = values.contains("checks") || (checks && *checks);
    if (values.contains("skip")) options.overrides.push_back("run.skip=" + values["skip"].as<std::string>());
    options.config_given = !values["config"].defaulted();
    if (values.contains("report")) options.report_folder = values["report"].as<std::string>();
    options.profiles = options.report_folder && !values.contains("no-profile");
    options.waveform = values.contains("vcd");
    if (options.waveform && !options.profiles)
        throw std::runtime_error("--vcd needs --report DIR, without --no-profile");
    options.checks = values.contains("checks") ? host::parse_checks(values["checks"].as<std::string>(), "--checks")
                                               : host::checks_from_environment();
    options.suppressions = gather_suppressions(suppressions, suppression_files);
    return options;
}

}  // namespace davsim::run
