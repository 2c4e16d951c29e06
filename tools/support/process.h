// Child processes.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace davsim::support {

struct Ending {
    int status = 0;  // 128 + signal if it was killed, as in a shell
    int signal = 0;
};

// Where a child starts, if not as we are.
struct Surroundings {
    std::filesystem::path folder = {};
    std::map<std::string, std::string> variables = {};  // an empty value unsets one
};

// A child, which is killed if it is still there when this goes or our process ends. Hold signals before starting one.
class Process {
public:
    // It shares our terminal and our process group. Throws if it cannot be started.
    static Process in_foreground(std::vector<std::string> command, const std::filesystem::path& folder);

    // It leads a group of its own, has no input, and writes both streams to the file `output`. If it cannot be
    // started, it says so there and ends with status 127.
    static Process in_background(std::vector<std::string> command, const std::filesystem::path& output,
                                 const Surroundings& surroundings = {});

    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    pid_t id() const { return id_; }
    bool has_ended() const;

    // Reaches its whole group, if it leads one.
    void send(int signal) const;

    // Kills whatever is left of it and of its group.
    Ending reap();

private:
    Process(pid_t id, bool leads_group) : id_(id), leads_group_(leads_group) {}

    pid_t id_;
    bool leads_group_;
};

// Waits for the program, and passes on to it any request to stop. Throws if it cannot be started. Under a guard,
// nothing that it started outlives a program that was stopped.
// Afterwards such requests stay held, so that a second one cannot cut the report short.
Ending run_in_foreground(std::vector<std::string> command, const std::filesystem::path& folder = {});

// The same for a program whose output nobody wants.
Ending run_silently(std::vector<std::string> command, const Surroundings& surroundings);

// Lets requests to stop take effect again, starting with any that came since run_in_foreground began.
void allow_interruption();

}  // namespace davsim::support
