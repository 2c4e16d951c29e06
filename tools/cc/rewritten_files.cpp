#include "tools/cc/rewritten_files.h"

#include <llvm/ADT/STLExtras.h>

#include <optional>

#include "tools/cc/rewriter.h"

namespace davsim::cc {
namespace {

class TextFile : public llvm::vfs::File {
public:
    TextFile(const llvm::vfs::Status& original, std::string text)
        : status_(llvm::vfs::Status::copyWithNewSize(original, text.size())), text_(std::move(text)) {}

    llvm::ErrorOr<llvm::vfs::Status> status() override { return status_; }

    llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine& name, int64_t, bool,
                                                                 bool) override {
        return llvm::MemoryBuffer::getMemBufferCopy(text_, name);
    }

    std::error_code close() override { return {}; }

private:
    llvm::vfs::Status status_;
    std::string text_;
};

}  // namespace

// Clang takes a file's size from here, and refuses a file that turns out to have another.
llvm::ErrorOr<llvm::vfs::Status> RewrittenFiles::status(const llvm::Twine& path) {
    auto original = ProxyFileSystem::status(path);
    if (!original || !original->isRegularFile()) return original;
    auto file = openFileForRead(path);
    return file ? (*file)->status() : original;
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> RewrittenFiles::openFileForRead(const llvm::Twine& path) {
    auto file = ProxyFileSystem::openFileForRead(path);
    if (!file) return file;
    const auto original = (*file)->status();
    if (!original || !original->isRegularFile()) return file;

    // Libraries reach one header by hundreds of relative paths, and Clang asks about each of them.
    static std::map<llvm::sys::fs::UniqueID, std::optional<std::string>> known;  // no text if it needs no change
    auto found = known.find(original->getUniqueID());
    if (found == known.end()) {
        const auto buffer = (*file)->getBuffer(path);
        if (!buffer) return buffer.getError();
        const std::string before = (*buffer)->getBuffer().str();
        std::string after = rewrite_source(before);
        found = known.emplace(original->getUniqueID(), std::nullopt).first;
        if (after != before) found->second = std::move(after);
    }
    std::optional<std::string> text = found->second;
    if (const auto twins = twins_.find(original->getUniqueID()); twins != twins_.end()) {
        const auto buffer = (*file)->getBuffer(path);
        if (!buffer) return buffer.getError();
        if (!text) text = (*buffer)->getBuffer().str();
        for (const unsigned offset : llvm::reverse(twins->second)) text->insert(offset, "DAVSIM_DEVICE_TWIN ");
    }
    if (!text) return file;
    changed_[path.str()] = *text;
    return std::make_unique<TextFile>(*original, std::move(*text));
}

}  // namespace davsim::cc
