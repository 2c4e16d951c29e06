// Files that readers see whole or not at all.
#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <string>

namespace davsim::run {

inline constexpr const char* kReportName = "report.json";

// A new, empty file that is removed unless it has been renamed.
class TemporaryFile {
public:
    explicit TemporaryFile(const std::filesystem::path& folder);
    TemporaryFile(const TemporaryFile&) = delete;
    TemporaryFile& operator=(const TemporaryFile&) = delete;
    ~TemporaryFile();

    const std::string& path() const { return path_; }

private:
    std::string path_;
};

// Finds out before a long run that its report could not be written. An old report goes, lest it pass for this run's.
void prepare_report_folder(const std::filesystem::path& folder);

void write_report_file(const std::filesystem::path& folder, const char* name,
                       const std::function<void(std::ostream&)>& write);

}  // namespace davsim::run
