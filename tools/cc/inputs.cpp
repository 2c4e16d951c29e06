#include "tools/cc/inputs.h"

#include <fmt/core.h>

#include <fstream>
#include <map>

#include "tools/cc/flags.h"
#include "tools/support/input_list.h"

namespace davsim::cc {
namespace {

std::map<std::string, support::Found>& noted_inputs() {
    static std::map<std::string, support::Found> inputs;
    return inputs;
}

class WatchedFiles : public llvm::vfs::ProxyFileSystem {
public:
    WatchedFiles() : ProxyFileSystem(llvm::vfs::getRealFileSystem()) {}

    llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override {
        note_input(path.str());
        return ProxyFileSystem::status(path);
    }

    bool exists(const llvm::Twine& path) override {
        note_input(path.str());
        return ProxyFileSystem::exists(path);
    }

    llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override {
        note_input(path.str());
        return ProxyFileSystem::openFileForRead(path);
    }

    // This is how the driver chooses among versions of the C++ library.
    llvm::vfs::directory_iterator dir_begin(const llvm::Twine& folder, std::error_code& error) override {
        llvm::vfs::directory_iterator first = ProxyFileSystem::dir_begin(folder, error);
        noted_inputs()[folder.str()] = error ? support::found_at(folder.str()) : support::Found::Listing;
        return first;
    }
};

// The values of a linker's option, in any of its spellings: -lm, -l m, --library=m or --library m.
std::vector<std::string> values_of(llvm::ArrayRef<const char*> link, llvm::StringRef letter, const std::string& word) {
    std::vector<std::string> values;
    for (size_t at = 0; at < link.size(); ++at) {
        llvm::StringRef argument = link[at];
        if (argument == letter || argument == word) {
            if (++at < link.size()) values.emplace_back(link[at]);
        } else if (argument.consume_front(letter) || argument.consume_front(word + "=")) {
            values.emplace_back(argument);
        }
    }
    return values;
}

}  // namespace

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> watched_files() { return llvm::makeIntrusiveRefCnt<WatchedFiles>(); }

void note_input(const std::string& path) {
    if (!noted_inputs().contains(path)) noted_inputs()[path] = support::found_at(path);
}

void note_library_search(llvm::ArrayRef<const char*> link) {
    for (const std::filesystem::path folder : values_of(link, "-L", "--library-path")) {
        for (const std::string& name : values_of(link, "-l", "--library")) {
            if (name.starts_with(':')) {
                note_input(folder / name.substr(1));
            } else {
                for (const char* type : {".so", ".a"}) note_input(folder / fmt::format("lib{}{}", name, type));
            }
        }
    }
    for (llvm::StringRef argument : link) {
        if (argument.consume_front("@")) note_input(argument.str());
    }
}

void write_input_list(const std::string& file, llvm::ArrayRef<const char*> temporary_files) {
    // After its rule, the linker's file has a line "PATH:" for each prerequisite.
    std::ifstream rules(file);
    for (std::string line; std::getline(rules, line);) {
        if (line.ends_with(':')) note_input(line.substr(0, line.size() - 1));
    }
    for (const char* temporary : temporary_files) noted_inputs().erase(temporary);
    std::ofstream list(file, std::ios::binary);
    for (const auto& [path, found] : noted_inputs()) list << static_cast<char>(found) << path << '\0';
    if (!list.flush()) throw UsageError("--list-inputs: cannot write " + file);
}

}  // namespace davsim::cc
