// What became of one test of a suite, for baselines and for comparing suites.
#pragma once

#include <cstdint>
#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

namespace davsim::diff {

// A case's variant, "cases/add.toml [blocks=2]", or a test of pytest's, "tests/test_add.py::test_add[2]".
struct TestName {
    std::filesystem::path file;
    std::string rest;

    static TestName parse(std::string_view text);
    std::string text() const { return file.string() + rest; }
};

struct TestResult {
    std::string name;
    bool passed = false;
    std::optional<uint64_t> cycles;  // empty if no launch was timed
};

void from_json(const nlohmann::json& json, TestResult& result);

// Beside a test's report, or in its place if the test never got that far.
inline constexpr const char* kTestResultName = "test.json";

void write_test_result(const std::filesystem::path& folder, const TestResult& result);

// The deepest folder that holds all of `files`, of which there is at least one.
std::filesystem::path common_folder(const std::vector<std::filesystem::path>& files);

}  // namespace davsim::diff
