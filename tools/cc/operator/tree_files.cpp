#include "tools/cc/operator/tree_files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

#include <cstdlib>
#include <map>
#include <optional>
#include <tuple>

namespace davsim::cc {
namespace {

namespace fs = std::filesystem;

using PathParts = std::vector<std::string>;

PathParts parts_of(const fs::path& path) {
    PathParts parts(path.begin(), path.end());
    std::erase(parts, "..");
    return parts;
}

// How many of the file's parts the name spans, if the file's path ends with it. The name may leave out op_kernel.
std::optional<size_t> span_of(const PathParts& name, const PathParts& file) {
    auto at = file.rbegin();
    for (const std::string& part : llvm::reverse(name)) {
        if (at != file.rend() && *at != part && *at == "op_kernel") ++at;
        if (at == file.rend() || *at++ != part) return std::nullopt;
    }
    return at - file.rbegin();
}

bool is_operators_folder(const fs::path& folder) {
    std::error_code error;
    return llvm::any_of(fs::directory_iterator(folder / "op_host", error),
                        [](const fs::directory_entry& entry) { return entry.path().extension() == ".cpp"; });
}

class TreeIndex {
public:
    explicit TreeIndex(const OperatorPlaces& places) : folder_(places.folder) {
        add(places.folder);
        for (const fs::path& tree : places.trees) add(tree);
        if (const char* library = std::getenv("DAVSIM_ASCEND_C"); library != nullptr && *library != '\0') {
            for (const char* part : {"include", "impl/basic_api"}) add(fs::absolute(library) / part);
        }
    }

    std::optional<fs::path> find(const fs::path& included) const {
        PathParts name = parts_of(included.lexically_normal());
        if (name.empty()) return std::nullopt;
        if (std::optional<fs::path> file = best_for(name)) return file;
        if (name.front() == "impl") {
            name.front() = "basic_api";
            return best_for(name);
        }
        // An installed toolkit has these under lib, and divides the high-level API in another way.
        if (name.front() != "lib") return std::nullopt;
        for (const char* folder : {"adv_api", "utils"}) {
            name.front() = folder;
            if (std::optional<fs::path> file = best_for(name)) return file;
        }
        return name.back().starts_with("kernel_operator_") ? best_for({name.back()}) : std::nullopt;
    }

private:
    void add(const fs::path& tree) {
        std::error_code error;
        fs::recursive_directory_iterator entry(tree, fs::directory_options::skip_permission_denied, error);
        for (; !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
            const std::string name = entry->path().filename();
            // Tests have stand-ins for the toolkit's headers, and a build has stale copies.
            if (name.starts_with('.') || llvm::is_contained({"tests", "build", "build_out"}, llvm::StringRef(name))) {
                entry.disable_recursion_pending();
            } else if (entry->path().has_extension()) {
                files_.emplace(name, entry->path());
            }
        }
    }

    // Whether the file is in the op_kernel of another operator, which the name does not mention.
    bool is_foreign(const fs::path& file, size_t span) const {
        size_t depth = 1;
        for (fs::path at = file.parent_path(); at.has_relative_path(); at = at.parent_path(), ++depth) {
            if (at.filename() != "op_kernel") continue;
            return span < depth + 2 && at.parent_path() != folder_ && is_operators_folder(at.parent_path());
        }
        return false;
    }

    // Common code before another operator's, kernel code before host code, and then the nearest.
    std::optional<fs::path> best_for(const PathParts& name) const {
        std::optional<std::tuple<bool, bool, ptrdiff_t, size_t, fs::path>> best;
        for (const fs::path& file : llvm::make_second_range(llvm::make_range(files_.equal_range(name.back())))) {
            const PathParts parts = parts_of(file);
            const std::optional<size_t> span = span_of(name, parts);
            if (!span) continue;
            const auto apart = std::mismatch(folder_.begin(), folder_.end(), file.begin(), file.end()).first;
            const std::tuple rank(is_foreign(file, *span), llvm::is_contained(parts, "op_host"),
                                  std::distance(apart, folder_.end()), parts.size(), file);
            if (!best || rank < *best) best = rank;
        }
        return best ? std::optional(std::get<fs::path>(*best)) : std::nullopt;
    }

    fs::path folder_;
    std::multimap<std::string, fs::path> files_;  // by their names
};

// The vendor's library keeps each chip's part in a folder such as impl/basic_api/dav_c220.
bool is_for_another_chip(const fs::path& file) {
    const std::string folder = file.parent_path().filename();
    return folder.starts_with("dav_") && folder != "dav_3510" &&
           file.parent_path().parent_path().filename() == "basic_api";
}

// Each header that it adds has one line, which includes the real file. So that file keeps its name and its neighbours.
class TreeFiles : public llvm::vfs::ProxyFileSystem {
public:
    TreeFiles(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files, OperatorPlaces places)
        : ProxyFileSystem(std::move(files)), places_(std::move(places)) {}

    llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& twine) override {
        const std::string path = twine.str();
        if (!is_added(path)) return ProxyFileSystem::status(path);
        if (const auto file = openFileForRead(path)) return (*file)->status();
        // Clang asks for a folder before a file in it.
        if (llvm::sys::path::has_extension(path)) return std::errc::no_such_file_or_directory;
        return llvm::vfs::Status(path, llvm::vfs::getNextVirtualUniqueID(), {}, 0, 0, 0,
                                 llvm::sys::fs::file_type::directory_file, llvm::sys::fs::all_read);
    }

    llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& twine) override {
        const std::string path = twine.str();
        if (!is_added(path)) return ProxyFileSystem::openFileForRead(path);
        const std::optional<fs::path> real = real_file(path);
        if (!real) return std::errc::no_such_file_or_directory;
        const std::string name = "/" + real->relative_path().string();
        added_.addFile(name, 0, llvm::MemoryBuffer::getMemBufferCopy("#include <" + real->string() + ">\n"));
        return llvm::vfs::File::getWithPath(added_.openFileForRead(name), path);
    }

private:
    static bool is_added(const std::string& path) { return path.starts_with(kTreesFolder); }

    std::optional<fs::path> real_file(llvm::StringRef path) const {
        if (!llvm::sys::path::has_extension(path)) return std::nullopt;
        static const TreeIndex index(places_);  // one for all parses
        path.consume_front(kTreesFolder);
        const std::optional<fs::path> file = index.find(path.ltrim('/').str());
        return file && is_for_another_chip(*file) ? "davsim/operator/other_chip.h" : file;
    }

    OperatorPlaces places_;
    llvm::vfs::InMemoryFileSystem added_;
};

}  // namespace

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> with_trees(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files,
                                                           const OperatorPlaces& places) {
    return llvm::makeIntrusiveRefCnt<TreeFiles>(std::move(files), places);
}

}  // namespace davsim::cc
