// A baseline does not say which folder its names start from, since that moves. It is the one in which most are found.
#include "tools/test/baseline.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "tools/diff/test_result.h"
#include "tools/support/bad_input.h"
#include "tools/support/file_names.h"
#include "tools/support/text.h"

namespace davsim::suite {
namespace {

namespace fs = std::filesystem;
using diff::TestName;

// JUnit files hold names in their printable form, so baselines do too.
TestName located(const fs::path& folder, const std::string& name) {
    const TestName test = TestName::parse(support::printable_line(name));
    return {(folder / test.file).lexically_normal(), test.rest};
}

fs::path current_folder() { return support::printable_line(fs::current_path().native()); }

bool is_there(const fs::path& file) {
    std::error_code error;
    return fs::exists(file, error) || error;
}

// Where the names of a new baseline start: the current folder, unless the tests are somewhere else.
fs::path natural_root(const std::set<fs::path>& files) {
    fs::path here = current_folder();
    if (files.empty()) return here;
    const fs::path common = diff::common_folder({files.begin(), files.end()});
    return std::ranges::mismatch(here, common).in1 == here.end() ? here : common.parent_path();
}

// Empty if none of the recorded files is found from any folder above the run's own.
fs::path recorded_root(const BaselineFile& baseline, const std::set<fs::path>& files) {
    std::set<fs::path> recorded, above;
    for (const auto& [name, cycles] : baseline.cycles) recorded.insert(TestName::parse(name).file);
    for (fs::path folder : files) {
        while (folder.has_relative_path()) above.insert(folder = folder.parent_path());
    }
    std::vector candidates{natural_root(files), current_folder()};
    candidates.insert(candidates.end(), above.begin(), above.end());
    fs::path best;
    ptrdiff_t most = 0;
    for (const fs::path& folder : candidates) {
        const ptrdiff_t found = std::ranges::count_if(recorded, [&](const fs::path& name) {
            const fs::path file = (folder / name).lexically_normal();
            std::error_code ignored;
            return files.contains(file) || fs::exists(file, ignored);
        });
        if (found > most) std::tie(most, best) = std::pair(found, folder);
    }
    return best;
}

}  // namespace

Baseline::Baseline(BaselineFile file, const fs::path& path, const std::vector<std::string>& names)
    : file_(std::move(file)) {
    std::set<fs::path> files;
    for (const std::string& name : names) files.insert(located(current_folder(), name).file);
    has_checkout_ = !files.empty() && std::ranges::all_of(files, is_there);
    root_ = file_.cycles.empty() || files.empty() ? natural_root(files) : recorded_root(file_, files);
    if (root_.empty()) {
        throw BadInput(fmt::format(
            "{}: it is another suite's baseline: none of its tests, such as '{}', is found beside these; name another "
            "file, or remove it and record again",
            path.string(), support::printable_line(file_.cycles.begin()->first)));
    }
    for (const auto& [key, cycles] : file_.cycles) keys_[located(root_, key).text()] = key;
}

std::string Baseline::key_of(const std::string& name) const {
    const TestName test = located(current_folder(), name);
    const auto known = keys_.find(test.text());
    return known != keys_.end() ? known->second : TestName{test.file.lexically_relative(root_), test.rest}.text();
}

std::optional<uint64_t> Baseline::cycles_of(const std::string& name) const {
    const auto found = file_.cycles.find(key_of(name));
    return found == file_.cycles.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string> Baseline::vanished() const {
    std::vector<std::string> gone;
    if (!has_checkout_) return gone;
    std::map<fs::path, std::vector<Test>> variants;
    for (const auto& [name, key] : keys_) {
        const fs::path file = TestName::parse(name).file;
        if (file.native().find("\\x") != std::string::npos) continue;  // its printable form is not its name
        if (!is_there(file)) {
            gone.push_back(key);
        } else if (support::has_extension(file, ".toml")) {
            if (!variants.contains(file)) variants[file] = tests_in(file);
            // A case that cannot be read today may still have it.
            const auto may_be_it = [&](const Test& test) {
                return test.variant == 0 || support::printable_line(test.name()) == name;
            };
            if (std::ranges::none_of(variants[file], may_be_it)) gone.push_back(key);
        }
    }
    return gone;
}

}  // namespace davsim::suite
