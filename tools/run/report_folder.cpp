#include "tools/run/report_folder.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>

namespace davsim::run {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannot_write(const fs::path& folder,
                               const std::error_code& error = {errno, std::generic_category()}) {
    throw std::runtime_error(fmt::format("cannot write to the folder '{}': {}", folder.string(), error.message()));
}

}  // namespace

TemporaryFile::TemporaryFile(const fs::path& folder) : path_(fs::absolute(folder / ".davsim-XXXXXX")) {
    const int file = mkstemp(path_.data());
    if (file < 0) cannot_write(folder);
    close(file);
}

TemporaryFile::~TemporaryFile() { unlink(path_.c_str()); }

void prepare_report_folder(const fs::path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (!error) fs::remove(folder / kReportName, error);
    if (error) cannot_write(folder, error);
    const TemporaryFile probe(folder);
}

void write_report_file(const fs::path& folder, const char* name, const std::function<void(std::ostream&)>& write) {
    const TemporaryFile draft(folder);
    unlink(draft.path().c_str());  // made anew, so that it gets the user's usual permissions
    std::ofstream stream(draft.path());
    write(stream);
    stream.close();
    if (!stream || std::rename(draft.path().c_str(), (folder / name).c_str()) != 0) cannot_write(folder);
}

}  // namespace davsim::run
