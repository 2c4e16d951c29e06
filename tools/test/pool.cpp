// One thread waits for signals. Output goes to files, so no job can block on a pipe or hold one open.
#include "tools/test/pool.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <fstream>
#include <list>
#include <sstream>

namespace davsim::pool {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

constexpr const char* kReportName = "report.json";
constexpr std::streamoff kMostOutputBytes = 64 << 10;
constexpr double kGraceSeconds = 1;  // between SIGTERM and SIGKILL, for a job to say where it was

[[noreturn]] void fail(const std::string& what) { throw std::system_error(errno, std::generic_category(), what); }

class TemporaryFolder {
public:
    TemporaryFolder() {
        std::string name = fs::absolute(fs::temp_directory_path() / "davsim-XXXXXX");
        if (mkdtemp(name.data()) == nullptr) fail("cannot create " + name);
        path_ = name;
    }
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder() {
        std::error_code ignored;
        fs::remove_all(path_, ignored);
    }

    const fs::path& path() const { return path_; }

private:
    fs::path path_;
};

// Holds back a job's end and the signals that would end this process, until they are asked for.
class Signals {
public:
    Signals() {
        sigemptyset(&awaited_);
        sigaddset(&awaited_, SIGCHLD);
        std::signal(SIGCHLD, SIG_DFL);  // if it is ignored, jobs vanish without a status
        for (const int signal : {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM}) {
            struct sigaction action{};
            sigaction(signal, nullptr, &action);
            if (action.sa_handler != SIG_IGN) sigaddset(&awaited_, signal);  // as under nohup
        }
        sigprocmask(SIG_BLOCK, &awaited_, &inherited_);
    }
    Signals(const Signals&) = delete;
    Signals& operator=(const Signals&) = delete;
    ~Signals() { restore(); }

    void restore() const { sigprocmask(SIG_SETMASK, &inherited_, nullptr); }

    // Waits a moment at most, and returns an interrupting signal or 0.
    int wait() const {
        const timespec moment{0, 50'000'000};
        const int signal = sigtimedwait(&awaited_, nullptr, &moment);
        return signal > 0 && signal != SIGCHLD ? signal : 0;
    }

private:
    sigset_t awaited_{};
    sigset_t inherited_{};
};

std::string read_output(const fs::path& file) {
    std::ifstream stream(file, std::ios::binary | std::ios::ate);
    const std::streamoff size = std::max<std::streamoff>(stream.tellg(), 0);
    const auto piece = [&](std::streamoff from, std::streamoff count) {
        std::string text(count, '\0');
        stream.seekg(from).read(text.data(), count);
        return text;
    };
    if (size <= kMostOutputBytes) return piece(0, size);
    constexpr std::streamoff kHalf = kMostOutputBytes / 2;
    return fmt::format("{}\n[{} bytes left out]\n{}", piece(0, kHalf), size - 2 * kHalf, piece(size - kHalf, kHalf));
}

// Unlike posix_spawn, this can tie the job's life to a parent that is killed outright.
[[noreturn]] void become_job(std::vector<std::string> command, const fs::path& output, const Signals& signals) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    signals.restore();
    std::vector<char*> words(command.size() + 1);
    for (size_t at = 0; at < command.size(); ++at) words[at] = command[at].data();
    const int in = open("/dev/null", O_RDONLY | O_CLOEXEC);
    const int out = open(output.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (dup2(in, STDIN_FILENO) >= 0 && dup2(out, STDOUT_FILENO) >= 0 && dup2(out, STDERR_FILENO) >= 0)
        execv(words[0], words.data());
    dprintf(STDERR_FILENO, "davsim: cannot run '%s': %s\n", words[0], std::strerror(errno));
    _exit(127);
}

class Process {
public:
    Process(size_t index, const Job& job, const Signals& signals)
        : index_(index), report_folder_(job.report_folder.empty() ? scratch_.path() : job.report_folder) {
        std::error_code ignored;
        fs::remove(report_folder_ / kReportName, ignored);  // an old one would pass for this job's
        std::vector<std::string> command = job.command(report_folder_);
        id_ = fork();
        if (id_ < 0) fail("cannot start a process");
        if (id_ == 0) become_job(std::move(command), output_file(), signals);
        setpgid(id_, id_);  // here too, so that the group exists before it is signalled
    }
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process() {
        if (id_ > 0) reap();
    }

    size_t index() const { return index_; }
    double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

    // Leaves a zombie, which keeps the group's number from being used again.
    bool has_ended() const {
        siginfo_t ending{};
        waitid(P_PID, id_, &ending, WEXITED | WNOHANG | WNOWAIT);
        return ending.si_pid != 0;
    }

    // Asks at the first call, and insists at a later one.
    void stop() {
        if (!is_stopping_) {
            is_stopping_ = true;
            kill_at_ = seconds() + kGraceSeconds;
            kill(-id_, SIGTERM);
        } else if (seconds() > kill_at_) {
            kill(-id_, SIGKILL);
        }
    }

    Result finish() {
        const int status = reap();
        std::ostringstream report;
        report << std::ifstream(report_folder_ / kReportName).rdbuf();
        return {WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status), is_stopping_, seconds(),
                read_output(output_file()), std::move(report).str()};
    }

private:
    fs::path output_file() const { return scratch_.path() / "output"; }

    int reap() {
        int status = 0;
        kill(-id_, SIGKILL);
        waitpid(id_, &status, 0);
        id_ = 0;
        return status;
    }

    size_t index_;
    TemporaryFolder scratch_;
    fs::path report_folder_;
    Clock::time_point start_ = Clock::now();
    pid_t id_ = 0;
    bool is_stopping_ = false;
    double kill_at_ = 0;
};

}  // namespace

int run_jobs(const std::vector<Job>& jobs, const Limits& limits,
             const std::function<void(size_t index, const Result& result)>& finished) {
    const Signals signals;
    std::list<Process> running;
    int interruption = 0;
    for (size_t next = 0;;) {
        for (; interruption == 0 && next < jobs.size() && running.size() < limits.jobs; ++next)
            running.emplace_back(next, jobs[next], signals);
        if (running.empty()) return interruption;
        if (const int signal = signals.wait(); interruption == 0) interruption = signal;

        for (auto process = running.begin(); process != running.end();) {
            if (process->has_ended()) {
                if (interruption == 0) finished(process->index(), process->finish());
                process = running.erase(process);
            } else {
                if (interruption != 0 || (limits.seconds > 0 && process->seconds() > limits.seconds)) process->stop();
                ++process;
            }
        }
    }
}

}  // namespace davsim::pool
