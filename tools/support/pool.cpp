// One thread waits for signals. Output goes to files, so no job can block on a pipe or hold one open.
#include "tools/support/pool.h"

#include <fmt/core.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <list>
#include <sstream>

#include "tools/support/process.h"
#include "tools/support/signals.h"
#include "tools/support/temporary_folder.h"

namespace davsim::support {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

constexpr const char* kReportName = "report.json";
constexpr std::streamoff kMostOutputBytes = 64 << 10;
constexpr double kGraceSeconds = 1;  // between SIGTERM and SIGKILL, for a job to say where it was

struct SignalsWhileJobsRun : HeldSignals {
    SignalsWhileJobsRun() : HeldSignals({SIGPIPE}) {}
    SignalsWhileJobsRun(const SignalsWhileJobsRun&) = delete;
    SignalsWhileJobsRun& operator=(const SignalsWhileJobsRun&) = delete;
    ~SignalsWhileJobsRun() { release_signals(); }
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

class RunningJob {
public:
    RunningJob(size_t index, const Job& job)
        : index_(index),
          report_folder_(job.report_folder.empty() ? scratch_.path() : job.report_folder),
          process_(start(job)) {}

    size_t index() const { return index_; }
    double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }
    bool has_ended() const { return process_.has_ended(); }

    // Asks at the first call, and insists at a later one.
    void stop() {
        if (!is_stopping_) {
            is_stopping_ = true;
            kill_at_ = seconds() + kGraceSeconds;
            process_.send(SIGTERM);
        } else if (seconds() > kill_at_) {
            process_.send(SIGKILL);
        }
    }

    JobResult finish() {
        const Ending ending = process_.reap();
        std::ostringstream report;
        report << std::ifstream(report_folder_ / kReportName).rdbuf();
        return {ending.status, is_stopping_, seconds(), read_output(output_file()), std::move(report).str()};
    }

private:
    fs::path output_file() const { return scratch_.path() / "output"; }

    Process start(const Job& job) const {
        std::error_code ignored;
        fs::remove(report_folder_ / kReportName, ignored);  // an old one would pass for this job's
        return Process::in_background(job.command(report_folder_), output_file(), job.surroundings);
    }

    size_t index_;
    TemporaryFolder scratch_;
    fs::path report_folder_;
    Clock::time_point start_ = Clock::now();
    Process process_;
    bool is_stopping_ = false;
    double kill_at_ = 0;
};

}  // namespace

int run_jobs(const std::vector<Job>& jobs, const JobLimits& limits,
             const std::function<void(size_t index, const JobResult& result)>& finished) {
    constexpr timespec kMoment{0, 50'000'000};
    const SignalsWhileJobsRun signals;
    std::list<RunningJob> running;
    int interruption = 0;
    for (size_t next = 0;;) {
        for (; interruption == 0 && next < jobs.size() && running.size() < limits.jobs; ++next)
            running.emplace_back(next, jobs[next]);
        if (running.empty()) return interruption;
        if (const int signal = signals.wait(&kMoment).signal; interruption == 0) interruption = signal;

        for (auto job = running.begin(); job != running.end();) {
            if (job->has_ended()) {
                if (interruption == 0) finished(job->index(), job->finish());
                job = running.erase(job);
            } else {
                if (interruption != 0 || (limits.seconds > 0 && job->seconds() > limits.seconds)) job->stop();
                ++job;
            }
        }
    }
}

}  // namespace davsim::support
