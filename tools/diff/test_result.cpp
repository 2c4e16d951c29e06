#include "tools/diff/test_result.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "tools/run/report_folder.h"
#include "tools/support/file_names.h"
#include "tools/support/text.h"

namespace davsim::diff {

namespace fs = std::filesystem;

TestName TestName::parse(std::string_view text) {
    size_t end = text.find(" [");
    while (end != text.npos && !support::has_extension(text.substr(0, end), ".toml")) end = text.find(" [", end + 1);
    end = std::min({end, text.find("::"), text.size()});
    return {fs::path(text.substr(0, end)).lexically_normal(), std::string(text.substr(end))};
}

void from_json(const nlohmann::json& json, TestResult& result) {
    result = {json.at("name"), json.at("passed"), std::nullopt};
    if (!json.at("cycles").is_null()) result.cycles = json.at("cycles").get<uint64_t>();
}

void write_test_result(const fs::path& folder, const TestResult& result) {
    const nlohmann::json json = {{"name", support::printable_line(result.name)},
                                 {"passed", result.passed},
                                 {"cycles", result.cycles ? nlohmann::json(*result.cycles) : nlohmann::json()}};
    run::write_report_file(folder, kTestResultName, [&](std::ostream& out) { out << json.dump(2) << '\n'; });
}

fs::path common_folder(const std::vector<fs::path>& files) {
    fs::path folder = files.front().parent_path();
    for (const fs::path& file : files) {
        while (std::ranges::mismatch(folder, file).in1 != folder.end())
            folder = folder.has_relative_path() ? folder.parent_path() : fs::path();
    }
    return folder;
}

}  // namespace davsim::diff
