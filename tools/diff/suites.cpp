#include "tools/diff/suites.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <set>

#include "tools/diff/comparison.h"
#include "tools/diff/growth.h"
#include "tools/diff/test_result.h"
#include "tools/report/table.h"
#include "tools/run/report_folder.h"
#include "tools/support/bad_input.h"
#include "tools/support/text.h"

namespace davsim::diff {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostTestsInDetail = 5;

struct KeptTest {
    TestResult result;
    std::optional<Measures> measures;
    fs::file_time_type written;
};

// By name.
using KeptSuite = std::map<std::string, KeptTest>;

bool is_test_folder(const fs::path& folder) {
    std::error_code ignored;
    return fs::exists(folder / kTestResultName, ignored) || fs::exists(folder / run::kReportName, ignored);
}

// A test in Python may have several, in 1/, 2/ and so on.
std::vector<fs::path> reports_in(const fs::path& folder) {
    if (fs::exists(folder / run::kReportName)) return {folder / run::kReportName};
    std::vector<fs::path> reports;
    for (fs::path next; fs::exists(next = folder / std::to_string(reports.size() + 1) / run::kReportName);)
        reports.push_back(next);
    return reports;
}

KeptTest read_test(const fs::path& folder) {
    KeptTest test;
    const std::vector<fs::path> reports = reports_in(folder);
    if (!reports.empty()) test.measures = read_reports(reports);
    const fs::path file = folder / kTestResultName;
    if (!fs::exists(file)) {
        const Measures& run = *test.measures;
        test.result = {run.case_name.empty() ? folder.filename().string() : run.case_name, run.failure.empty(),
                       run.has_timing && !run.kernels.empty() ? std::optional(run.cycles) : std::nullopt};
        test.written = fs::last_write_time(reports.front());
        return test;
    }
    try {
        test.result = nlohmann::json::parse(std::ifstream(file)).get<TestResult>();
    } catch (const nlohmann::json::exception& error) {
        throw BadInput(fmt::format("'{}' is not a test's result: {}", file.string(), error.what()));
    }
    test.written = fs::last_write_time(file);
    return test;
}

// A test whose number has changed leaves its earlier report behind, so the newest of a name counts.
KeptSuite read_suite(const fs::path& folder) {
    KeptSuite suite;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (!is_test_folder(entry)) continue;
        KeptTest test = read_test(entry);
        const std::string name = TestName::parse(support::printable_line(test.result.name)).text();
        if (!suite.contains(name) || suite.at(name).written < test.written) suite[name] = std::move(test);
    }
    return suite;
}

// "", "old/", "old/cases/" and so on, as far as all names start with them.
std::vector<std::string> shared_prefixes(const KeptSuite& suite) {
    std::vector<fs::path> files;
    for (const auto& [name, test] : suite) files.push_back(TestName::parse(name).file);
    std::vector<std::string> prefixes(1);
    for (const fs::path& part : common_folder(files)) prefixes.push_back(prefixes.back() / part / "");
    return prefixes;
}

// Two checkouts name their tests from different folders. B's get A's, in the way that matches most.
KeptSuite named_like(const KeptSuite& a, KeptSuite b) {
    size_t most = 0;
    std::string to, from;
    const std::vector<std::string> prefixes_of_b = shared_prefixes(b);
    for (const std::string& in_a : shared_prefixes(a)) {
        for (const std::string& in_b : prefixes_of_b) {
            const size_t matches = std::ranges::count_if(
                b, [&](const auto& test) { return a.contains(in_a + test.first.substr(in_b.size())); });
            if (matches > most) std::tie(most, to, from) = std::tuple(matches, in_a, in_b);
        }
    }
    KeptSuite renamed;
    for (auto& [name, test] : b) renamed[to + name.substr(from.size())] = std::move(test);
    return renamed;
}

class SuiteComparison {
public:
    SuiteComparison(const KeptSuite& a, const KeptSuite& b, std::optional<double> percent) : percent_(percent) {
        for (const auto& [name, test] : a) {
            b.contains(name) ? compare(name, test, b.at(name)) : note(name + " is only in A");
        }
        for (const auto& [name, test] : b) {
            if (!a.contains(name)) note(name + " is only in B");
            // A test that fails early takes few cycles.
            if (!test.result.passed) regress(name + " failed in B");
        }
        std::ranges::sort(changed_, {}, [](const Pair& pair) { return std::pair(-std::abs(pair.share()), pair.name); });
    }

    bool has_compared() const { return compared_ > 0; }
    bool has_regressed() const { return !regressions_.empty(); }

    std::string describe() const {
        std::string text;
        std::vector<report::Row> rows = {{"test", "A", "B", "change"}};
        for (const auto& [name, a, b] : changed_) {
            if (rows.size() <= kMostTestsInDetail && a->measures && b->measures)
                text += fmt::format("test {}\n{}", name, describe_kernels(*a->measures, *b->measures));
            const uint64_t before = *a->result.cycles, after = *b->result.cycles;
            rows.push_back({name, std::to_string(before), std::to_string(after), change(before, after)});
        }
        if (!changed_.empty()) text += report::align(rows) + '\n';
        for (const std::string& difference : setups_) text += "note: " + support::printable_line(difference) + '\n';
        return text + notes_ +
               fmt::format("total: {} of {} compared tests changed; {} cycles in A, {} in B, change {}\n",
                           changed_.size(), compared_, before_, after_, change(before_, after_)) +
               regressions_;
    }

private:
    struct Pair {
        std::string name;
        const KeptTest *a, *b;

        double share() const {
            return 1.0 * growth(*a->result.cycles, *b->result.cycles) / std::max<uint64_t>(*a->result.cycles, 1);
        }
    };

    void note(const std::string& text) { notes_ += "note: " + text + '\n'; }
    void regress(const std::string& text) {
        percent_ ? void(regressions_ += "regression: " + text + '\n') : note(text);
    }

    void compare(const std::string& name, const KeptTest& a, const KeptTest& b) {
        // One that fails may have failed for being slow, but being quick says nothing.
        if (!b.result.passed && b.result.cycles <= a.result.cycles) return;
        if (!a.result.passed) return note(name + " failed in A, so it is not compared");
        if (!a.result.cycles) return note(name + " has no timed launch in A, so it is not compared");
        if (!b.result.cycles) return regress(name + " has no timed launch in B, so its cycles are unknown");
        const uint64_t before = *a.result.cycles, after = *b.result.cycles;
        ++compared_;
        before_ += before;
        after_ += after;
        if (before != after) changed_.push_back({name, &a, &b});
        if (percent_ && grew_past(before, after, *percent_))
            regress(fmt::format("{} takes {} cycles, past {:g}%", name, change(before, after), *percent_));
        if (!a.measures || !b.measures) return;
        for (std::string& difference : setup_differences(*a.measures, *b.measures))
            setups_.insert(std::move(difference));
    }

    std::optional<double> percent_;
    std::vector<Pair> changed_;
    std::set<std::string> setups_;
    std::string notes_, regressions_;
    size_t compared_ = 0;
    uint64_t before_ = 0, after_ = 0;
};

}  // namespace

bool is_suite_folder(const fs::path& folder) {
    if (!fs::is_directory(folder) || is_test_folder(folder)) return false;
    return std::any_of(fs::directory_iterator(folder), {}, is_test_folder);
}

int diff_suites(const fs::path& a, const fs::path& b, std::optional<double> percent) {
    const KeptSuite before = read_suite(a), after = named_like(before, read_suite(b));
    const SuiteComparison comparison(before, after, percent);
    std::cout << comparison.describe() << std::flush;
    if (comparison.has_regressed()) return 1;
    if (comparison.has_compared()) return 0;
    throw BadInput(fmt::format("no test passed with timing in both '{}' and '{}', so nothing was compared", a.string(),
                               b.string()));
}

}  // namespace davsim::diff
