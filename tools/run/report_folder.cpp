#include "tools/run/report_folder.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>

#include "tools/run/crc32.h"

namespace davsim::run {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannot_write(const fs::path& folder,
                               const std::error_code& error = {errno, std::generic_category()}) {
    throw std::runtime_error(fmt::format("cannot write to the folder '{}': {}", folder.string(), error.message()));
}

// Has a line for each file that was written, with its fingerprint and its name, and one for each variant's folder.
constexpr const char* kListName = ".davsim-files";
constexpr const char* kFolderMark = "folder";

std::string fingerprint_of(const fs::path& file) {
    std::ifstream stream(file, std::ios::binary);
    std::array<char, 1 << 16> piece{};
    Crc32 crc;
    uint64_t bytes = 0;
    while (stream.read(piece.data(), piece.size()).gcount() > 0) {
        crc.add({piece.data(), static_cast<size_t>(stream.gcount())});
        bytes += stream.gcount();
    }
    return fmt::format("{}-{:08x}", bytes, crc.value());
}

void add_to_list(const fs::path& folder, const std::string& mark, const fs::path& name) {
    std::ofstream list(folder / kListName, std::ios::app);
    if (!(list << mark << ' ' << name.string() << '\n' << std::flush)) cannot_write(folder);
}

// The list may have come with a folder that someone else made.
bool is_inside(const fs::path& folder, const fs::path& name) {
    if (name.is_absolute()) return false;
    fs::path path = folder;
    std::error_code ignored;
    return std::ranges::none_of(name, [&](const fs::path& part) {
        return part == ".." || part == "." || fs::is_symlink(path /= part, ignored);
    });
}

}  // namespace

TemporaryFile::TemporaryFile(const fs::path& folder) : path_(fs::absolute(folder / ".davsim-XXXXXX")) {
    const int file = mkstemp(path_.data());
    if (file < 0) cannot_write(folder);
    close(file);
}

TemporaryFile::~TemporaryFile() { unlink(path_.c_str()); }

void clear_report_folder(const fs::path& folder) {
    std::ifstream list(folder / kListName);
    if (!list) return;
    std::error_code error;
    for (std::string mark, name; list >> mark >> name;) {
        if (!is_inside(folder, name)) continue;
        const fs::path path = folder / name;
        if (mark == kFolderMark) {
            clear_report_folder(path);
        } else if (fs::is_regular_file(path, error) && fingerprint_of(path) == mark) {
            if (unlink(path.c_str()) != 0) cannot_write(folder);
        }
        for (fs::path part = name; !part.empty(); part = part.parent_path()) rmdir((folder / part).c_str());
    }
    if (unlink((folder / kListName).c_str()) != 0) cannot_write(folder);
}

void prepare_report_folder(const fs::path& folder) {
    clear_report_folder(folder);
    std::error_code error;
    fs::create_directories(folder, error);
    if (!error) fs::remove(folder / kReportName, error);
    if (error) cannot_write(folder, error);
    const TemporaryFile probe(folder);
}

void prepare_variant_folders(const fs::path& folder, size_t variants) {
    clear_report_folder(folder);
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) cannot_write(folder, error);
    for (size_t variant = 1; variant <= variants; ++variant) add_to_list(folder, kFolderMark, std::to_string(variant));
}

void write_report_file(const fs::path& folder, const fs::path& name, const std::function<void(std::ostream&)>& write) {
    const fs::path file = folder / name;
    std::error_code error;
    fs::create_directories(file.parent_path(), error);
    if (error) cannot_write(file.parent_path(), error);
    const TemporaryFile draft(file.parent_path());
    unlink(draft.path().c_str());  // made anew, so that it gets the user's usual permissions
    std::ofstream stream(draft.path());
    write(stream);
    stream.close();
    if (!stream) cannot_write(folder);
    add_to_list(folder, fingerprint_of(draft.path()), name);  // first, so that no file is ever there unlisted
    if (std::rename(draft.path().c_str(), file.c_str()) != 0) cannot_write(folder);
}

}  // namespace davsim::run
