// Runs the user's program as a child process.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace davsim::run {

struct Ending {
    int status = 0;  // 128 + signal if it was killed, as in a shell
    int signal = 0;
};

// Waits for the program, and passes on to it any request to stop. Throws if it cannot be started.
// Afterwards such requests stay blocked, so that a second one cannot cut the report short.
Ending run_child(std::vector<std::string> command, const std::filesystem::path& folder = {});

// Lets requests to stop take effect again, starting with any that came since run_child began.
void allow_interruption();

}  // namespace davsim::run
