#include "tools/operator/host/source_trees.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "runtime/host/choices/text.h"
#include "tools/support/bad_input.h"

namespace davsim::operators {
namespace {

namespace fs = std::filesystem;

// They hold mocks and copies of the real headers, or none.
constexpr auto kSkippedFolders =
    std::to_array<std::string_view>({"build", "docs", "examples", "stub", "test", "tests"});
// Their headers are of use, while their sources run elsewhere.
constexpr auto kForeignFolders = std::to_array<std::string_view>({"op_api", "op_kernel", "op_kernel_aicpu"});
constexpr auto kSourceTypes = std::to_array<std::string_view>({".cpp", ".cc", ".cxx"});
constexpr auto kHeaderTypes = std::to_array<std::string_view>({".h", ".hh", ".hpp", ".inc", ".inl", ".def"});
constexpr size_t kMostFolders = 100'000;

bool is_among(std::string_view word, const auto& words) { return std::ranges::find(words, word) != words.end(); }

fs::path repository_of(const fs::path& folder) {
    std::error_code ignored;
    const auto is_built = [&](const fs::path& place) { return fs::exists(place / "CMakeLists.txt", ignored); };
    for (fs::path above = folder.parent_path(); above.has_relative_path(); above = above.parent_path()) {
        if (fs::exists(above / ".git", ignored) && is_built(above)) return above;
    }
    fs::path top;
    for (fs::path above = folder.parent_path(); above.has_relative_path() && is_built(above);
         above = above.parent_path())
        top = above;
    return top;
}

}  // namespace

std::vector<fs::path> further_trees(const fs::path& folder, const std::vector<fs::path>& named) {
    std::vector<fs::path> trees;
    const auto add = [&](const fs::path& tree, std::string_view origin) {
        std::error_code ignored;
        if (!fs::is_directory(tree, ignored))
            throw BadInput(fmt::format("the source tree '{}'{} is no folder", tree.string(), origin));
        if (std::ranges::count(trees, fs::canonical(tree)) == 0) trees.push_back(fs::canonical(tree));
    };
    if (const fs::path repository = repository_of(folder); !repository.empty()) add(repository, "");
    for (const fs::path& tree : named) add(tree, "");
    const char* listed = std::getenv(kSourcesVariable);
    for (const std::string_view tree : host::split(listed ? listed : "", ':')) {
        if (!tree.empty()) add(tree, fmt::format(" of {}", kSourcesVariable));
    }
    return trees;
}

std::string how_to_add_a_tree() {
    return fmt::format("name the top of the tree that has it, such as a checkout of opbase, in 'sources' or in {}",
                       kSourcesVariable);
}

size_t nearness(std::string_view one, std::string_view other) {
    return one.substr(0, std::ranges::mismatch(one, other).in1 - one.begin()).rfind('/') + 1;
}

SourceTrees::SourceTrees(const fs::path& folder, const std::vector<fs::path>& trees) {
    walk(folder, true);
    for (const fs::path& tree : trees) walk(tree, true);
    stamp_ = fmt::format("{} {:x}", by_name_.size(), digest_);
}

void SourceTrees::walk(const std::string& folder, bool may_be_host) {
    if (!walked_.insert(folder).second) return;
    if (walked_.size() > kMostFolders) {
        throw BadInput(fmt::format("the source trees have more than {} folders, among them '{}'; name smaller ones",
                                   kMostFolders, folder));
    }
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
        const std::string& path = entry.path().native();
        const std::string_view name = std::string_view(path).substr(path.rfind('/') + 1);
        if (name.starts_with('.')) continue;
        if (!entry.is_directory(unreadable)) {
            add(path, name, may_be_host);
        } else if (!is_among(name, kSkippedFolders) && (!entry.is_symlink(unreadable) || name == "op_host")) {
            walk(path, may_be_host && !is_among(name, kForeignFolders));
        }
    }
}

void SourceTrees::add(const std::string& file, std::string_view name, bool may_be_host) {
    const std::string_view type = name.substr(std::min(name.rfind('.'), name.size()));
    const bool is_source = is_among(type, kSourceTypes);
    struct stat status{};
    if ((!is_source && !is_among(type, kHeaderTypes)) || stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode))
        return;
    // A sum, since folders list their files in any order.
    digest_ += std::hash<std::string>()(
        fmt::format("{} {} {} {}", file, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec));
    by_name_.emplace(name, file);
    if (!is_source || !may_be_host) return;
    sources_.insert(file);
    if (const size_t end = file.rfind("/op_host/"); end != file.npos) operator_folders_.insert(file.substr(0, end));
}

std::vector<std::string> SourceTrees::ending_in(const std::string& name) const {
    std::vector<std::string> files;
    const auto [first, last] = by_name_.equal_range(std::string_view(name).substr(name.rfind('/') + 1));
    for (auto entry = first; entry != last; ++entry) {
        if (entry->second.ends_with('/' + name)) files.push_back(entry->second);
    }
    std::ranges::sort(files);
    return files;
}

bool SourceTrees::belongs_to_an_operator(std::string_view folder) const {
    for (; !folder.empty(); folder = folder.substr(0, folder.rfind('/'))) {
        if (operator_folders_.contains(folder)) return true;
    }
    return false;
}

const std::string& SourceTrees::text_of(const std::string& file) {
    const auto [entry, is_new] = texts_.try_emplace(file);
    if (!is_new) return entry->second;
    std::error_code unreadable;  // the compiler says so
    const uint64_t bytes = fs::file_size(file, unreadable);
    std::string& text = entry->second;
    text.resize(unreadable ? 0 : bytes);
    std::ifstream(file, std::ios::binary).read(text.data(), std::ssize(text));
    text.erase(0, text.size() - host::without_byte_order_mark(text).size());
    return text;
}

}  // namespace davsim::operators
