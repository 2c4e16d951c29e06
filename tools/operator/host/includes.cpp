#include "tools/operator/host/includes.h"

#include <algorithm>
#include <optional>
#include <tuple>

#include "runtime/host/choices/text.h"

namespace davsim::operators {
namespace {

namespace fs = std::filesystem;

struct IncludeLine {
    std::string name;
    bool is_quoted;
};

std::vector<IncludeLine> include_lines(std::string_view text) {
    std::vector<IncludeLine> found;
    for (std::string_view line : host::split(text, '\n')) {
        const auto take = [&](std::string_view word) {
            line = host::trimmed(line);
            const bool is_there = line.starts_with(word);
            if (is_there) line.remove_prefix(word.size());
            return is_there;
        };
        if (!take("#") || !take("include")) continue;
        const bool is_quoted = take("\"");
        if (is_quoted || take("<"))
            found.push_back({std::string(line.substr(0, line.find_first_of("\">"))), is_quoted});
    }
    return found;
}

bool is_file(const fs::path& path) {
    std::error_code absent;
    return fs::is_regular_file(path, absent);
}

class IncludeSearch {
public:
    IncludeSearch(SourceTrees& trees, const fs::path& bundled) : trees_(trees), bundled_(bundled) {}

    void follow(const fs::path& file) {
        for (const IncludeLine& line : include_lines(trees_.text_of(file))) {
            const std::optional<fs::path> header = find(line, file);
            if (header && result.headers.insert(fs::canonical(*header)).second) follow(fs::canonical(*header));
        }
    }

    Includes result;

private:
    std::optional<fs::path> find(const IncludeLine& line, const fs::path& includer) {
        if (line.is_quoted && is_file(includer.parent_path() / line.name)) return includer.parent_path() / line.name;
        if (is_file(bundled_ / line.name)) return std::nullopt;
        for (const fs::path folder : result.folders) {
            if (is_file(folder / line.name)) return folder / line.name;
        }
        const std::optional<fs::path> folder = best_folder(line.name, includer);
        if (!folder) return std::nullopt;
        result.folders.push_back(*folder);
        return *folder / line.name;
    }

    // One above the includer is best, then one of common code, then the nearest.
    std::optional<fs::path> best_folder(const std::string& name, const std::string& includer) const {
        std::vector<std::string> folders = folders_with(name);
        if (folders.empty()) return std::nullopt;
        return *std::ranges::max_element(folders, {}, [&](const std::string& folder) {
            const bool is_above = includer.starts_with(folder + '/');
            return std::tuple(is_above, is_above || !trees_.belongs_to_an_operator(folder),
                              nearness(folder + '/', includer), -std::ssize(folder));
        });
    }

    // A name such as "../op_kernel/x.h" needs a folder below the one that has op_kernel.
    std::vector<std::string> folders_with(const std::string& name) const {
        std::string tail = fs::path(name).lexically_normal();
        int climbs = 0;
        for (; tail.starts_with("../"); ++climbs) tail.erase(0, 3);
        std::vector<std::string> folders;
        for (const std::string& file : trees_.ending_in(tail)) {
            const std::string top = file.substr(0, file.size() - tail.size() - 1);
            if (climbs == 0) {
                folders.push_back(top);
                continue;
            }
            std::error_code unreadable;
            for (fs::recursive_directory_iterator below(top, unreadable), end; below != end;
                 below.increment(unreadable)) {
                if (below.depth() < climbs - 1) continue;
                below.disable_recursion_pending();
                if (below->is_directory(unreadable)) folders.push_back(below->path());
            }
        }
        std::ranges::sort(folders);
        return folders;
    }

    SourceTrees& trees_;
    const fs::path& bundled_;
};

}  // namespace

Includes includes_of(const std::string& source, SourceTrees& trees, const fs::path& bundled) {
    IncludeSearch search(trees, bundled);
    search.follow(source);
    return std::move(search.result);
}

}  // namespace davsim::operators
