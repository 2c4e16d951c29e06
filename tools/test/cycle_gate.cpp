#include "tools/test/cycle_gate.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>

#include "model/base/config/config.h"
#include "runtime/host/choices/protocol.h"
#include "tools/diff/growth.h"
#include "tools/run/report_folder.h"
#include "tools/support/bad_input.h"
#include "tools/support/text.h"

namespace davsim::suite {
namespace {

namespace fs = std::filesystem;
using diff::TestResult;

fs::path folder_of(const fs::path& file) { return fs::weakly_canonical(fs::absolute(file)).parent_path(); }

// Shards on one machine may record at once. The file itself cannot be locked, since it is replaced.
class FolderLock {
public:
    explicit FolderLock(const fs::path& folder) : descriptor_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
        flock(descriptor_, LOCK_EX);
    }
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;
    ~FolderLock() { close(descriptor_); }

private:
    int descriptor_;
};

std::string describe_chip(const Chip& chip) {
    const std::string figures = fmt::format(" with {}", fmt::join(chip.overrides, ", "));
    return support::printable_line(chip.config + (chip.overrides.empty() ? "" : figures));
}

[[noreturn]] void refuse_other_chip(const fs::path& file, const Chip& recorded, const Chip& own) {
    throw BadInput(fmt::format("{}: its cycles are for {}, and this run's for {}; keep a baseline for each",
                               file.string(), describe_chip(recorded), describe_chip(own)));
}

std::string list_tests(std::string_view what, const std::vector<std::string>& names) {
    constexpr size_t kMostListed = 10;
    std::string text;
    for (size_t at = 0; at < std::min(names.size(), kMostListed); ++at)
        text += fmt::format("  {}: {}\n", what, support::printable_line(names[at]));
    if (names.size() > kMostListed) text += fmt::format("  {}: and {} more\n", what, names.size() - kMostListed);
    return text;
}

}  // namespace

BaselineOptions baseline_options(const std::optional<std::string>& compare, const std::optional<std::string>& record,
                                 const std::optional<std::string>& percent, std::string_view prefix) {
    if (percent && !compare) throw BadInput(fmt::format("{0}fail-above needs {0}baseline FILE", prefix));
    if (record && !fs::path(*record).has_filename())
        throw BadInput(fmt::format("{}record-baseline is '{}'; expected the name of a file", prefix, *record));
    return {compare, record, percent ? diff::parse_percent(*percent, fmt::format("{}fail-above", prefix)) : 0};
}

Chip chip_of(const fs::path& installation, const std::optional<std::string>& config,
             const std::vector<std::string>& overrides, const BaselineOptions& options) {
    // Without the overrides, which may be meant for a config that the cases choose.
    if (config) model::Config::load(host::bundled_configs(installation), *config);
    // A config's file moves with its checkout.
    Chip chip{fs::path(config.value_or(std::string(model::Config::kDefaultName))).filename(), {}};
    std::map<std::string, std::string> last;
    for (std::string text : overrides) {
        std::erase_if(text, [](char letter) { return letter == ' ' || letter == '"' || letter == '\''; });
        last[text.substr(0, text.find('='))] = text;
    }
    if (options.any() && last.contains("run.skip") && last["run.skip"] == "run.skip=timing")
        throw BadInput("a run that skips timing has no cycles for a baseline");
    for (const auto& [key, text] : last) {
        if (!key.starts_with("run.")) chip.overrides.push_back(text);  // those are about the simulator
    }
    return chip;
}

CycleGate::CycleGate(BaselineOptions options, Chip chip, std::vector<std::string> names)
    : options_(std::move(options)), chip_(std::move(chip)), names_(std::move(names)) {
    if (const auto& file = options_.compare) {
        const BaselineFile& recorded = compared_.emplace(read_baseline(*file), *file, names_).file();
        if (recorded.cycles.empty()) throw BadInput(file->string() + ": it has no test's cycles to compare with");
        // Other figures on the same chip are a question that one may well ask of a baseline.
        if (!recorded.chip.config.empty() && !chip_.config.empty() && recorded.chip.config != chip_.config)
            refuse_other_chip(*file, recorded.chip, chip_);
    }
    if (const auto& file = options_.record) {
        baseline_to_record();
        std::error_code ignored;  // the probe gives the reason
        fs::create_directories(folder_of(*file), ignored);
        const run::TemporaryFile probe(folder_of(*file));
    }
}

Baseline CycleGate::baseline_to_record() const {
    const fs::path& file = *options_.record;
    Baseline baseline(fs::exists(file) ? read_baseline(file) : BaselineFile{}, file, names_);
    const BaselineFile& old = baseline.file();
    if (!old.cycles.empty() && !old.chip.config.empty() && !chip_.config.empty() && old.chip != chip_)
        refuse_other_chip(file, old.chip, chip_);
    return baseline;
}

std::string CycleGate::regression_of(const TestResult& test) const {
    const std::optional<uint64_t> before = compared_ ? compared_->cycles_of(test.name) : std::nullopt;
    if (!test.passed || !before) return "";
    if (!test.cycles) return fmt::format("no launch was timed, and the baseline has {} cycles", *before);
    if (!diff::grew_past(*before, *test.cycles, options_.percent)) return "";
    return fmt::format("slower than the baseline: {} cycles against {}, {}, past {:g}%", *test.cycles, *before,
                       diff::change(*before, *test.cycles), options_.percent);
}

std::string CycleGate::conclude(const std::vector<TestResult>& tests) const {
    const std::string comparison = compared_ ? describe_comparison(tests) : "";
    return comparison + (options_.record ? record(tests) : "");
}

std::string CycleGate::describe_comparison(const std::vector<TestResult>& tests) const {
    size_t known = 0, compared = 0, slower = 0, faster = 0;
    std::vector<std::string> fresh;
    for (const TestResult& test : tests) {
        const std::optional<uint64_t> before = compared_->cycles_of(test.name);
        known += before ? 1 : 0;
        if (!test.cycles) continue;
        if (before) {
            ++compared;
            slower += *test.cycles > *before ? 1 : 0;
            faster += *test.cycles < *before ? 1 : 0;
        } else {
            fresh.push_back(test.name);
        }
    }
    const BaselineFile& recorded = compared_->file();
    std::string text = fmt::format("davsim: {} of {} tests in the baseline {} were compared: {} slower, {} faster",
                                   compared, recorded.cycles.size(), options_.compare->string(), slower, faster);
    if (known < recorded.cycles.size()) text += fmt::format("; {} did not run", recorded.cycles.size() - known);
    text += '\n' + list_tests("not in the baseline", fresh) + list_tests("no longer exists", compared_->vanished());
    if (!chip_.config.empty() && recorded.chip.overrides != chip_.overrides) {
        text += fmt::format("  the configs differ: the baseline is for {}, and this run for {}\n",
                            describe_chip(recorded.chip), describe_chip(chip_));
    }
    if (!recorded.davsim_version.empty() && recorded.davsim_version != DAVSIM_VERSION) {
        text += fmt::format("  the baseline is from davsim {}, and this is {}\n",
                            support::printable_line(recorded.davsim_version), DAVSIM_VERSION);
    }
    return text;
}

std::string CycleGate::record(const std::vector<TestResult>& tests) const {
    const fs::path& file = *options_.record;
    const FolderLock lock(folder_of(file));
    const Baseline old = baseline_to_record();
    BaselineFile updated{chip_.config.empty() ? old.file().chip : chip_, DAVSIM_VERSION, old.file().cycles};
    std::vector<std::string> removed = old.vanished(), failed;
    size_t recorded = 0;
    for (const TestResult& test : tests) {
        if (!test.passed) {
            failed.push_back(test.name);
        } else if (test.cycles) {
            updated.cycles[old.key_of(test.name)] = *test.cycles;
            ++recorded;
        } else if (old.cycles_of(test.name)) {
            removed.push_back(old.key_of(test.name));
        }
    }
    for (const std::string& key : removed) updated.cycles.erase(key);
    write_baseline(file, updated);
    return fmt::format("davsim: recorded the cycles of {} of the {} tests in {}\n", recorded, updated.cycles.size(),
                       file.string()) +
           list_tests("not recorded, since it did not pass", failed) + list_tests("removed", removed);
}

}  // namespace davsim::suite
