// A report's folder. Readers see its files whole or not at all, and none of an earlier run.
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

// Removes the files that davsim wrote there and nobody has changed, and the folders that this leaves empty.
void clear_report_folder(const std::filesystem::path& folder);

// Finds out before a long run that its report could not be written. An old report goes, lest it pass for this run's.
void prepare_report_folder(const std::filesystem::path& folder);

// The same for a matrix, whose reports go into 1/, 2/ and so on.
void prepare_variant_folders(const std::filesystem::path& folder, size_t variants);

// `name` may have folders in it.
void write_report_file(const std::filesystem::path& folder, const std::filesystem::path& name,
                       const std::function<void(std::ostream&)>& write);

}  // namespace davsim::run
