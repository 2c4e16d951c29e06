// The tests that some paths hold, and what became of them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace davsim::suite {

// One variant of a case, or a case file that cannot be read.
struct Test {
    std::filesystem::path file;
    size_t variant = 0;  // from 1; 0 if the file is malformed
    std::string variant_name;
    std::string problem;  // why it is malformed
    size_t number = 0;    // in the whole suite, from 1

    std::string name() const;
};

struct Shard {
    size_t index = 1;  // from 1
    size_t count = 1;
};

// What the command line chose for all tests.
struct Chip {
    std::string config;                  // empty if it is not known
    std::vector<std::string> overrides;  // sorted

    bool operator==(const Chip&) const = default;
};

// The reason of a test that has no result yet, or never got one.
inline constexpr std::string_view kUnfinished = "the run ended before this test did";

// What makes a pass worth less.
struct Caveats {
    uint64_t warnings = 0;
    uint64_t checks_off = 0;  // how many
    bool all_checks_off = false;
    bool compares_nothing = false;
};

struct Outcome {
    // A failure is a verdict on the kernel. After an error there is none.
    enum class Kind { Passed, Failed, Error };

    std::string file, name;
    Kind kind = Kind::Error;
    std::string reason, output;
    double seconds = 0;
    std::optional<uint64_t> cycles;
    Caveats caveats = {};
    bool skips_timing = false;  // so its cycles mean nothing
};

struct ShardResults {
    Shard shard;
    size_t suite_size = 0;  // over all shards
    std::vector<Outcome> outcomes;
    Chip chip = {};
};

// Whether a search that comes upon this file takes it for a case.
bool is_found_as_case(const std::filesystem::directory_entry& entry);

// Its variants, or one test that says why it is malformed. They have no numbers.
std::vector<Test> tests_in(const std::filesystem::path& file);

// Sorted by path, each file once. Throws BadInput for a path that cannot be searched, or holds no case.
std::vector<Test> find_tests(const std::vector<std::string>& paths);

// Deals the tests out in turn, so that the variants of one case, which cost about the same, are spread.
std::vector<Test> tests_of(Shard shard, std::vector<Test> all);

}  // namespace davsim::suite
