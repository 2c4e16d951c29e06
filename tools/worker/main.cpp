// davsim-worker SOCKET LIFELINE JOURNAL: does the Python package's work, in a process that may crash or be killed.
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <csignal>

#include "runtime/host/choices/protocol.h"
#include "tools/operator/host/compile_error.h"
#include "tools/support/memory_advice.h"
#include "tools/worker/arrays.h"
#include "tools/worker/operators.h"
#include "tools/worker/session.h"

namespace davsim::worker {
namespace {

// Our process group is killed when the pipe's other end closes. PR_SET_PDEATHSIG would fire as soon as the thread that
// started us had ended.
void hang_on(int lifeline) {
    fcntl(lifeline, F_SETOWN, -getpid());
    fcntl(lifeline, F_SETSIG, SIGKILL);
    fcntl(lifeline, F_SETFL, O_ASYNC);
}

class Server {
public:
    Server(int socket, int journal) : channel_(socket), journal_(fmt::format("/proc/self/fd/{}", journal)) {}

    void serve() {
        while (std::optional<Request> request = channel_.receive()) {
            try {
                answer(*request);
            } catch (const BadArgument& error) {
                refuse("argument", error.what());
            } catch (const operators::CompileError& error) {
                refuse("compile", error.what());
            } catch (const std::bad_alloc&) {
                refuse("memory", fmt::format("out of memory; {}", support::kMemoryAdvice));
            } catch (const std::exception& error) {
                refuse("input", error.what());
            }
        }
    }

private:
    void answer(Request& request) {
        const std::string task = request.header.at("task");
        if (task == "launch") return session_.value().launch(request, libraries_, channel_);
        if (task == "start")
            return channel_.reply(session_.emplace(installation_, request.header, journal_).describe());
        if (task == "load") return libraries_.load(request, channel_);
        if (task == "report") return session_.value().write_report(request, channel_);
        if (task == "compile") return compile(installation_, request, channel_);
        if (task == "define") return define_operator(installation_, request, channel_);
        if (task == "prepare") return prepare_operator(installation_, request, channel_);
        if (task == "read") return read_binary(request, channel_);
        if (task == "find") return find_kernel(request, channel_);
        if (task == "type") return describe_type(request, channel_);
        if (task == "encode") return encode(request, channel_);
        if (task == "decode") return decode(request, channel_);
        if (task == "compare") return compare(request, channel_);
        throw BadInput(fmt::format("the worker has no task '{}', so the package is of another version", task));
    }

    void refuse(const char* kind, const std::string& message) const {
        channel_.reply({{"error", kind}, {"message", message}});
    }

    std::filesystem::path installation_ = host::installation_of("/proc/self/exe");
    Channel channel_;
    std::string journal_;
    Libraries libraries_;
    std::optional<Session> session_;
};

}  // namespace
}  // namespace davsim::worker

int main(int argc, char** argv) {
    try {
        if (argc != 4) throw std::runtime_error("davsim-worker is a part of the Python package; use that");
        const int socket = std::stoi(argv[1]), lifeline = std::stoi(argv[2]), journal = std::stoi(argv[3]);
        for (const int descriptor : {socket, lifeline, journal}) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
        davsim::worker::hang_on(lifeline);
        std::setvbuf(stdout, nullptr, _IOLBF, 0);  // what a kernel prints before it crashes matters most
        davsim::worker::Server(socket, journal).serve();
        return 0;
    } catch (const std::exception& error) {
        fmt::print(stderr, "davsim: {}\n", error.what());
        return davsim::host::kExitBadInput;
    }
}
