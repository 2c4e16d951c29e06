// Reads raw files with their size checked, and writes them by way of drafts that are then renamed.
#include "raw_files.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <list>
#include <memory>

namespace example {
namespace {

namespace fs = std::filesystem;

struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using Stream = std::unique_ptr<std::FILE, Closer>;

[[noreturn]] void cannot_write(const std::string& path, int error) {
    throw FileError("cannot write " + path + ": " + std::strerror(error));
}

// A pipe or a device such as /dev/null, which must be written and not replaced.
bool is_stream(const std::string& path) {
    std::error_code ignored;
    return fs::is_other(path, ignored);
}

// Follows links, so that it is their target that is replaced.
fs::path resolved(const std::string& path) {
    std::error_code error;
    const fs::path whole = fs::weakly_canonical(fs::absolute(path, error), error);
    return error ? fs::path(path) : whole;
}

void write_all(Stream stream, const RawFile& file) {
    if (!stream || std::fwrite(file.bytes->data(), 1, file.bytes->size(), stream.get()) != file.bytes->size() ||
        std::fclose(stream.release()) != 0) {
        cannot_write(file.path, errno);
    }
}

// A new file beside its destination, which is removed unless it is published.
class Draft {
public:
    explicit Draft(const std::string& destination)
        : destination_(resolved(destination)), path_(destination_.string() + "." + std::to_string(getpid()) + ".tmp") {}
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft() { std::remove(path_.c_str()); }

    Stream open() const { return Stream(std::fopen(path_.c_str(), "wbx")); }

    void publish() const {
        if (std::rename(path_.c_str(), destination_.c_str()) != 0) cannot_write(destination_, errno);
    }

private:
    fs::path destination_;
    fs::path path_;
};

}  // namespace

std::vector<uint8_t> read_raw(const std::string& path, size_t size, const std::string& contents) {
    const std::string need = contents + " needs " + std::to_string(size) + " bytes";
    const auto unreadable = [&] {
        return FileError("cannot read " + path + ": " + std::strerror(errno) + "; " + need);
    };
    const auto wrong_size = [&](const std::string& got) {
        return FileError(path + " has " + got + " bytes, but " + need);
    };

    const Stream stream(std::fopen(path.c_str(), "rb"));
    if (!stream) throw unreadable();
    std::error_code no_size;  // a pipe has none
    const uintmax_t stated = fs::file_size(path, no_size);
    if (!no_size && stated != size) throw wrong_size(std::to_string(stated));

    std::vector<uint8_t> bytes(size);
    const size_t got = std::fread(bytes.data(), 1, size, stream.get());
    if (std::ferror(stream.get()) != 0) throw unreadable();
    if (got != size) throw wrong_size(std::to_string(got));
    if (std::fgetc(stream.get()) != EOF) throw wrong_size("more than " + std::to_string(size));
    return bytes;
}

void require_writable(const std::string& path) {
    if (path.empty()) return;
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) cannot_write(path, EISDIR);
    if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) cannot_write(path, errno);
    if (!is_stream(path) && access(resolved(path).parent_path().c_str(), W_OK | X_OK) != 0) cannot_write(path, errno);
}

void write_raw(const std::vector<RawFile>& files) {
    std::list<Draft> drafts;
    for (const RawFile& file : files) {
        if (file.path.empty()) continue;
        write_all(
            is_stream(file.path) ? Stream(std::fopen(file.path.c_str(), "wb")) : drafts.emplace_back(file.path).open(),
            file);
    }
    for (const Draft& draft : drafts) draft.publish();
}

bool same_file(const std::string& a, const std::string& b) {
    return !a.empty() && !b.empty() && !is_stream(a) && resolved(a) == resolved(b);
}

}  // namespace example
