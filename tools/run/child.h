// Runs the user's program as a child process.
#pragma once

#include <string>
#include <vector>

namespace davsim::run {

struct Ending {
    int status = 0;  // 128 + signal if it was killed, as in a shell
    int signal = 0;
};

// Waits for the program, and passes on to it any request to stop. Throws if it cannot be started.
Ending run_child(std::vector<std::string> command);

}  // namespace davsim::run
