#include "runtime/host/debug/look_ahead.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <vector>

namespace davsim::host {
namespace {

bool is_looking_ahead = false;

// Other cores go on meanwhile, and what they print or log must not appear twice.
void close_files_but(int kept) {
    std::vector<int> files;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd"))
        files.push_back(std::stoi(entry.path().filename()));
    for (const int file : files) {
        if (file != kept) close(file);
    }
}

// Its answer ends in a zero byte, so that a cut one is known.
[[noreturn]] void become_copy(const std::function<std::string()>& look, int answer) {
    is_looking_ahead = true;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    try {
        close_files_but(answer);
        const std::string text = look();
        dprintf(answer, "%s%c", text.c_str(), '\0');
    } catch (...) {  // even what unwinds the programs of a launch that has been stopped
        _exit(1);
    }
    _exit(0);
}

}  // namespace

std::optional<std::string> look_ahead(const std::function<std::string()>& look) {
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0) return std::nullopt;
    const pid_t copy = fork();
    if (copy == 0) become_copy(look, ends[1]);
    close(ends[1]);
    std::string text;
    std::array<char, 4096> part{};
    for (ssize_t count = 0; (count = TEMP_FAILURE_RETRY(read(ends[0], part.data(), part.size()))) > 0;)
        text.append(part.data(), count);
    close(ends[0]);
    if (copy > 0) waitpid(copy, nullptr, 0);
    if (!text.ends_with('\0')) return std::nullopt;
    text.pop_back();
    return text;
}

void stop_looking_ahead() {
    if (is_looking_ahead) _exit(1);
}

}  // namespace davsim::host
