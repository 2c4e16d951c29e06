// Parses the command line of `davsim test`.
#include "tools/test/options.h"

#include <fmt/core.h>

#include <boost/program_options.hpp>
#include <charconv>
#include <iostream>
#include <thread>

#include "runtime/host/check_names.h"
#include "tools/bad_input.h"

namespace davsim::suite {
namespace {

namespace po = boost::program_options;
using Words = std::vector<std::string>;

constexpr size_t kMostJobs = 1024;

constexpr const char* kUsage = R"(Usage: davsim test [OPTIONS] PATHS
       davsim test --merge JUNIT_FILES [--junit FILE]

Runs every variant of the cases in PATHS, each in its own process. Folders are searched for .toml cases.

)";

constexpr const char* kNotes = R"(
Exit status: 0 if all pass; 1 if any does not; 2 for wrong usage, or if no case was found.

Examples:
  davsim test cases
  davsim test cases --jobs 8 --timeout 60 --junit results.xml
  davsim test cases --shard 2/4 --junit shard2.xml
  davsim test --merge shard*.xml --junit all.xml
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

po::options_description describe_options() {
    po::options_description described("Options", 100);
    auto add = described.add_options();
    const auto text = [](const char* name) { return po::value<std::string>()->value_name(name); };
    add("jobs,j", text("N"), "how many run at once; by default one for each processor");
    add("timeout", po::value<double>()->value_name("SECONDS")->default_value(300), "for each test; 0 for no limit");
    add("shard", text("I/N"), "run only the I-th of N parts, from 1");
    add("junit", text("FILE"), "write the results as JUnit XML");
    add("merge", "run nothing, and join the JUnit files of all shards");
    add("report", text("DIR"), "keep each test's report in a folder under DIR");
    add("config", text("NAME_OR_FILE"), "the chip, as for `davsim run`");
    add("set", po::value<Words>()->value_name("KEY=VALUE"), "change one figure; may be repeated");
    add("checks", text("LIST"), "all, off, or some of them, as for `davsim run`");
    add("help,h", "show this text");
    return described;
}

}  // namespace

std::optional<Options> parse_options(const std::vector<std::string>& arguments) {
    const po::options_description described = describe_options();
    Options options;
    po::variables_map values;
    try {
        const po::parsed_options parsed =
            po::command_line_parser(arguments)
                .options(described)
                .style(po::command_line_style::default_style & ~po::command_line_style::allow_guessing)
                .run();
        po::store(parsed, values);
        options.paths = po::collect_unrecognized(parsed.options, po::include_positional);
    } catch (const po::error& error) {
        throw BadInput(std::string(error.what()) + "; see `davsim test --help`");
    }
    if (values.contains("help")) {
        std::cout << kUsage << described << kNotes;
        return std::nullopt;
    }
    if (options.paths.empty()) throw BadInput("no files or folders are named; see `davsim test --help`");

    options.merge = values.contains("merge");
    for (const auto& [name, value] : values) {
        if (options.merge && name != "merge" && name != "junit" && !value.defaulted())
            throw BadInput(fmt::format("--merge runs nothing, so it takes no --{}", name));
    }

    const auto text = [&](const char* name) {
        return values.contains(name) ? std::optional(values[name].as<std::string>()) : std::nullopt;
    };
    options.limits.jobs = text("jobs") ? parse_jobs(*text("jobs")) : std::max(1U, std::thread::hardware_concurrency());
    options.limits.seconds = values["timeout"].as<double>();
    if (!(options.limits.seconds >= 0)) throw BadInput("--timeout must be a number of seconds, or 0 for no limit");
    if (text("shard")) options.shard = parse_shard(*text("shard"));
    options.junit = text("junit");
    // Above all, `--junit *.toml` must not replace a case.
    if (options.junit && options.junit->extension() == ".toml")
        throw BadInput(fmt::format("--junit is '{}'; expected the name of an XML file", options.junit->string()));
    options.report_folder = text("report");
    options.config = text("config");
    if (options.config) options.for_run.push_back("--config=" + *options.config);
    if (const auto checks = text("checks")) {
        host::parse_checks(*checks, "--checks");
        options.for_run.push_back("--checks=" + *checks);
    }
    if (values.contains("set")) {
        for (const std::string& setting : values["set"].as<Words>()) options.for_run.push_back("--set=" + setting);
    }
    return options;
}

}  // namespace davsim::suite
