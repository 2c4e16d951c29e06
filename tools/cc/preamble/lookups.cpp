#include "tools/cc/preamble/lookups.h"

#include <llvm/Support/xxhash.h>

namespace davsim::cc {
namespace {

bool still_reads_as(const ReadText& before, llvm::vfs::FileSystem& files) {
    const auto buffer = files.getBufferForFile(before.name);
    if (!buffer) return false;
    const llvm::StringRef text = (*buffer)->getBuffer();
    const llvm::StringRef part = before.is_whole ? text : text.take_front(before.bytes);
    return part.size() == before.bytes && llvm::xxh3_64bits(part) == before.hash;
}

// Clang does not tell where on the include path it found a header, which is where this would search on from.
bool has_include_next(const OpenFile& header, llvm::vfs::FileSystem& files) {
    const auto buffer = files.getBufferForFile(header.name);
    return !buffer || (*buffer)->getBuffer().substr(header.offset).contains("include_next");
}

}  // namespace

llvm::ErrorOr<llvm::vfs::Status> LookupRecorder::status(const llvm::Twine& path) {
    llvm::ErrorOr<llvm::vfs::Status> answer = ProxyFileSystem::status(path);
    note(path.str(), answer);
    return answer;
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> LookupRecorder::openFileForRead(const llvm::Twine& path) {
    auto file = ProxyFileSystem::openFileForRead(path);
    note(path.str(), file ? (*file)->status() : file.getError());
    return file;
}

void LookupRecorder::note(const std::string& path, const llvm::ErrorOr<llvm::vfs::Status>& answer) {
    if (!paths_.insert(path).second) return;
    PathLookup lookup{path};
    if (answer) {
        lookup.found = answer->isRegularFile() ? support::Found::File : support::Found::Folder;
        lookup.first_alias = first_aliases_.try_emplace(answer->getUniqueID(), lookups_.size()).first->second;
    }
    lookups_.push_back(std::move(lookup));
}

ReadText describe_text(llvm::StringRef name, llvm::StringRef text, bool is_whole) {
    return {name.str(), text.size(), llvm::xxh3_64bits(text), is_whole};
}

bool still_holds(Preamble& preamble, const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>& files) {
    bool holds = true;
    for (const ReadText& text : preamble.texts) {
        if (still_reads_as(text, *files)) continue;
        preamble.lessons.edited_headers.insert(text.name);
        holds = false;
    }
    if (!holds) return false;
    LookupRecorder now(files);
    for (const PathLookup& lookup : preamble.lookups) now.exists(lookup.path);
    return now.lookups() == preamble.lookups &&
           llvm::none_of(llvm::drop_begin(preamble.open_files),
                         [&](const OpenFile& header) { return has_include_next(header, *files); });
}

}  // namespace davsim::cc
