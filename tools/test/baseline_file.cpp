// Sorted, with a line for each test, so that it merges and reviews well.
#include "tools/test/baseline_file.h"

#include <fmt/core.h>

#include <cmath>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "tools/data/whole_file.h"
#include "tools/support/bad_input.h"
#include "tools/support/text.h"

namespace davsim::suite {
namespace {

using nlohmann::json;

constexpr int kBaselineVersion = 1;

// JSON would keep the last of two, as a careless merge leaves them.
json parse_without_repeats(std::istream& stream) {
    std::vector<std::set<std::string>> keys;
    return json::parse(stream, [&](int /*depth*/, json::parse_event_t event, const json& parsed) {
        if (event == json::parse_event_t::object_start) keys.emplace_back();
        if (event == json::parse_event_t::object_end) keys.pop_back();
        if (event == json::parse_event_t::key && !keys.back().insert(parsed).second)
            throw BadInput(fmt::format("it has {} twice", parsed.dump()));
        return true;
    });
}

uint64_t cycles_in(const std::string& test, const json& value) {
    constexpr double kMostExact = 0x1p53;
    const double number = value.is_number() ? value.get<double>() : -1;
    if (number < 0 || number > kMostExact || number != std::floor(number))
        throw BadInput(fmt::format("the cycles of '{}' are {}; expected a whole number", test, value.dump()));
    return static_cast<uint64_t>(number);
}

BaselineFile baseline_in(const json& document) {
    if (!document.contains("version") || (document["version"] == kBaselineVersion && !document.contains("cycles")))
        throw BadInput("expected a JSON object with 'version' and 'cycles'");
    if (document["version"] != kBaselineVersion) {
        throw BadInput(
            fmt::format("its version is {}, and this davsim reads {}", document["version"].dump(), kBaselineVersion));
    }
    if (!document["cycles"].is_object()) throw BadInput("'cycles' is not an object of tests' names and their cycles");
    BaselineFile baseline{{document.value("config", ""), document.value("set", std::vector<std::string>())},
                          document.value("davsim_version", ""),
                          {}};
    for (const auto& test : document["cycles"].items())
        baseline.cycles[test.key()] = cycles_in(test.key(), test.value());
    return baseline;
}

}  // namespace

BaselineFile read_baseline(const std::filesystem::path& file) {
    const auto refusal = [&](std::string_view why) {
        return BadInput(
            support::printable_line(fmt::format("{}: cannot read it as a baseline: {}", file.string(), why)));
    };
    if (std::filesystem::is_directory(file)) throw refusal("it is a folder; `davsim diff` compares report folders");
    std::ifstream stream(file);
    if (!stream) throw refusal(std::strerror(errno));
    if (stream.peek() == EOF) return {};
    try {
        return baseline_in(parse_without_repeats(stream));
    } catch (const json::exception& error) {
        const std::string_view why = error.what();
        throw refusal(why.substr(why.find("] ") + 2));  // after the library's number for it
    } catch (const BadInput& error) {
        throw refusal(error.what());
    }
}

void write_baseline(const std::filesystem::path& file, const BaselineFile& baseline) {
    const auto member = [](const char* key, const json& value) {
        return fmt::format("  \"{}\": {},\n", key, value.dump(-1, ' ', false, json::error_handler_t::replace));
    };
    std::string tests;
    for (const auto& [name, cycles] : baseline.cycles)
        tests += fmt::format("{}\n    {}: {}", tests.empty() ? "" : ",", json(name).dump(), cycles);
    data::write_whole_file(
        file, {"{\n", member("version", kBaselineVersion), member("davsim_version", baseline.davsim_version),
               member("config", baseline.chip.config), member("set", baseline.chip.overrides), "  \"cycles\": {", tests,
               "\n  }\n}\n"});
}

}  // namespace davsim::suite
