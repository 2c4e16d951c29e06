// Finds cases, in an order that does not depend on the file system or the locale.
#include "tools/test/suite.h"

#include <fmt/core.h>

#include <set>

#include "tools/case/variants.h"
#include "tools/support/bad_input.h"
#include "tools/support/file_names.h"

namespace davsim::suite {
namespace {

namespace fs = std::filesystem;

bool is_hidden(const fs::path& path) { return path.filename().native().starts_with('.'); }

void search(const fs::path& folder, std::set<fs::path>& files) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (is_hidden(entry.path())) continue;
        if (!entry.is_symlink() && entry.is_directory()) {
            search(entry.path(), files);
        } else if (is_found_as_case(entry)) {
            files.insert(entry.path());
        }
    }
}

// Without "." and doubled slashes. ".." stays, since it may follow a link.
fs::path tidied(const fs::path& path) {
    fs::path result;
    for (const fs::path& part : path) {
        if (part != ".") result /= part;
    }
    return result;
}

std::set<fs::path> find_files(const std::vector<std::string>& paths) {
    std::set<fs::path> found;
    try {
        for (const std::string& path : paths) {
            if (!fs::exists(path)) throw BadInput(fmt::format("{}: no such file or folder", path));
            if (fs::is_directory(path)) {
                std::set<fs::path> own;
                search(path, own);
                // Its cases may have moved, and the other paths' must not pass for them.
                if (own.empty()) throw BadInput(fmt::format("found no case in {}", path));
                found.merge(own);
            } else {
                found.emplace(path);
            }
        }
    } catch (const fs::filesystem_error& error) {
        throw BadInput(fmt::format("{}: cannot search: {}", error.path1().string(), error.code().message()));
    }
    std::set<fs::path> files;
    for (const fs::path& file : found) files.insert(tidied(file));
    return files;
}

}  // namespace

std::string Test::name() const {
    return variant_name.empty() ? file.string() : fmt::format("{} [{}]", file.string(), variant_name);
}

// A file that cannot even be examined counts, so that it fails and is not passed over.
bool is_found_as_case(const fs::directory_entry& entry) {
    if (is_hidden(entry.path()) || !support::has_extension(entry.path(), ".toml")) return false;
    try {
        return !entry.exists() || (entry.is_regular_file() && cases::is_case(entry.path()));
    } catch (const std::exception&) {
        return true;
    }
}

std::vector<Test> tests_in(const fs::path& file) {
    try {
        std::vector<Test> tests;
        for (const cases::Variant& point : cases::list_variants(file))
            tests.push_back({file, tests.size() + 1, point.name, ""});
        return tests;
    } catch (const std::exception& error) {
        return {{file, 0, "", error.what()}};
    }
}

std::vector<Test> find_tests(const std::vector<std::string>& paths) {
    std::vector<Test> tests;
    std::set<fs::path> seen;
    for (const fs::path& file : find_files(paths)) {
        // A link to a case is a case of its own, since its data is looked up beside it.
        if (!seen.insert(fs::canonical(fs::absolute(file).parent_path()) / file.filename()).second) continue;
        for (Test& test : tests_in(file)) {
            test.number = tests.size() + 1;
            tests.push_back(std::move(test));
        }
    }
    return tests;
}

std::vector<Test> tests_of(Shard shard, std::vector<Test> all) {
    std::erase_if(all, [&](const Test& test) { return (test.number - 1) % shard.count != shard.index - 1; });
    return all;
}

}  // namespace davsim::suite
