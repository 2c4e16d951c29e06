// Scratch folders and child processes, for tests that use davsim as a user does.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace davsim::test {

// A new, empty folder that is removed with all that it holds.
class ScratchFolder {
public:
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    const std::filesystem::path& path() const { return path_; }
    // Creates the file and the folders above it, and returns its whole path.
    std::filesystem::path write(const std::filesystem::path& name, std::string_view text) const;
    std::string read(const std::filesystem::path& name) const;

private:
    std::filesystem::path path_;
};

struct CommandResult {
    int status = 0;  // 128 + n after signal n, as in a shell
    std::string out;
    std::string err;
};

// Runs `argv` in `folder` with empty input, and waits for it. A bare name is looked up in PATH.
CommandResult run_command(std::vector<std::string> argv, const std::filesystem::path& folder);
CommandResult run_command(std::vector<std::string> argv, const ScratchFolder& folder);

// The built `davsim`. A test that runs it needs add_dependencies(TEST davsim).
std::string davsim_command();

}  // namespace davsim::test
