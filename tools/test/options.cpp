// Parses the command line of `davsim test`.
#include "tools/test/options.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <thread>

#include "runtime/host/choices/check_names.h"
#include "tools/support/bad_input.h"
#include "tools/support/file_names.h"

namespace davsim::suite {
namespace {

namespace po = boost::program_options;
using support::text_value;

constexpr size_t kMostJobs = 1024;
constexpr std::array kForMerge = {"merge", "junit", "record-baseline", "baseline", "fail-above"};

constexpr const char* kUsage = R"(Usage: davsim test [OPTIONS] PATHS
       davsim test --merge JUNIT_FILES [--junit FILE] [BASELINE OPTIONS]

Runs every variant of the cases in PATHS, each in its own process. Folders are searched for .toml cases.

)";

constexpr const char* kNotes = R"(
Exit status: 0 if all pass; 1 if any does not; 2 for wrong usage, or if a folder has no case.

Examples:
  davsim test cases
  davsim test cases --jobs 8 --timeout 60 --junit results.xml
  davsim test cases --shard 2/4 --junit shard2.xml
  davsim test --merge shard*.xml --junit all.xml
  davsim test cases --record-baseline cycles.json
  davsim test cases --baseline cycles.json --fail-above 2
)";

// 0 for anything but digits.
size_t number_in(std::string_view text) {
    size_t number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc() && end == text.end() ? number : 0;
}

Shard parse_shard(std::string_view text) {
    const size_t slash = text.find('/');
    const Shard shard{number_in(text.substr(0, slash)), slash == text.npos ? 0 : number_in(text.substr(slash + 1))};
    if (shard.index == 0 || shard.index > shard.count)
        throw BadInput(fmt::format("--shard is '{}'; expected I/N with I from 1 to N, such as 1/4", text));
    return shard;
}

size_t parse_jobs(std::string_view text) {
    const size_t jobs = number_in(text);
    if (jobs == 0 || jobs > kMostJobs)
        throw BadInput(fmt::format("--jobs is '{}'; expected a number from 1 to {}", text, kMostJobs));
    return jobs;
}

std::filesystem::path whole_path(const std::filesystem::path& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path));
}

po::options_description describe_options() {
    po::options_description described = support::no_options();
    describe_run_options(described);
    auto add = described.add_options();
    add("shard", text_value("I/N"), "run only the I-th of N parts, from 1");
    add("junit", text_value("FILE"), "write the results as JUnit XML");
    add("record-baseline", text_value("FILE"), "record the cycles of the tests that pass");
    add("baseline", text_value("FILE"), "fail the tests that are slower than that record");
    add("fail-above", text_value("PERCENT"), "how much slower they may be; by default 0");
    add("merge", "run nothing, and join the JUnit files of all shards");
    return described;
}

}  // namespace

void describe_run_options(po::options_description& described) {
    auto add = described.add_options();
    add("jobs,j", text_value("N"), "how many run at once; by default one for each processor");
    add("timeout", po::value<double>()->value_name("SECONDS")->default_value(300), "for each run; 0 for no limit");
    add("report", text_value("DIR"), "profile each run, and keep its report in a folder under DIR");
    add("config", text_value("NAME_OR_FILE"), "the chip, as for `davsim run`");
    add("set", support::repeated_value("KEY=VALUE"), "change one figure; may be repeated");
    add("checks", text_value("LIST"), "all, off, or some of them, as for `davsim run`");
    add("warnings-as-errors", "fail on a warning too");
}

RunOptions read_run_options(const support::CommandLine& line) {
    RunOptions options;
    const auto jobs = line.text("jobs");
    options.limits.jobs = jobs ? parse_jobs(*jobs) : std::max(1U, std::thread::hardware_concurrency());
    options.limits.seconds = line.values["timeout"].as<double>();
    if (!(options.limits.seconds >= 0)) throw BadInput("--timeout must be a number of seconds, or 0 for no limit");
    options.report_folder = line.text("report");
    options.config = line.text("config");
    if (options.config) options.for_run.push_back("--config=" + *options.config);
    if (const auto checks = line.text("checks")) {
        host::parse_checks(*checks, "--checks");
        options.for_run.push_back("--checks=" + *checks);
    }
    if (line.has("warnings-as-errors")) options.for_run.emplace_back("--warnings-as-errors");
    options.overrides = line.texts("set");
    for (const std::string& setting : options.overrides) options.for_run.push_back("--set=" + setting);
    return options;
}

std::optional<Options> parse_options(const std::vector<std::string>& arguments) {
    const auto line = support::parse_command_line({"test", kUsage, kNotes}, describe_options(), arguments);
    if (!line) return std::nullopt;
    Options options;
    options.paths = line->operands;
    if (options.paths.empty()) throw BadInput("no files or folders are named; see `davsim test --help`");

    options.merge = line->has("merge");
    for (const auto& [name, value] : line->values) {
        if (options.merge && std::ranges::count(kForMerge, name) == 0 && !value.defaulted())
            throw BadInput(fmt::format("--merge runs nothing, so it takes no --{}", name));
    }
    if (const auto shard = line->text("shard")) options.shard = parse_shard(*shard);
    options.junit = line->text("junit");
    // Above all, `--junit *.toml` must not replace a case.
    if (options.junit && support::has_extension(*options.junit, ".toml"))
        throw BadInput(fmt::format("--junit is '{}'; expected the name of an XML file", options.junit->string()));
    options.runs = read_run_options(*line);
    options.baselines =
        baseline_options(line->text("baseline"), line->text("record-baseline"), line->text("fail-above"));
    for (const auto& baseline : {options.baselines.compare, options.baselines.record}) {
        if (options.junit && baseline && whole_path(*options.junit) == whole_path(*baseline))
            throw BadInput(fmt::format("--junit would replace the baseline '{}'", baseline->string()));
    }
    return options;
}

}  // namespace davsim::suite
