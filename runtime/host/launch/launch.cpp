// Checks a launch, and queues it on its stream.
#include "davsim/launch.h"

#include <fmt/core.h>

#include <forward_list>
#include <optional>

#include "runtime/host/launch/kernel_run.h"

namespace davsim::host {
namespace {

// What stands between <<< and >>>, and where.
struct Request {
    int64_t blocks;
    aclrtStream stream;
    const char* file;
    uint32_t line;
};

// A list, which holds no memory while it is empty, so that exit handlers can still launch.
thread_local std::forward_list<Request> requests;

model::Finding error_at(const Kernel& kernel, const std::optional<Request>& request, model::FindingKind kind,
                        std::string message) {
    model::FindingSite site;
    if (request) {
        site.note = "the launch";
        site.frames.push_back({request->file, request->line, ""});
    } else if (kernel.site) {
        site.note = "the kernel's definition";
        site.frames.push_back({kernel.site->file, kernel.site->line, kernel.name});
    }
    return {kind, model::Severity::Error, std::move(message), 1, {std::move(site)}, /*fatal=*/true};
}

std::optional<model::Finding> check(const Device& device, const Kernel& kernel, const std::optional<Request>& request) {
    const auto invalid = [&](std::string why) {
        return error_at(kernel, request, model::FindingKind::InvalidLaunch, std::move(why));
    };
    if (kernel.abi_version > kAbiVersion) {
        return error_at(
            kernel, request, model::FindingKind::Unsupported,
            fmt::format("a newer davsim compiled it, for interface version {}, and this one has version {}; "
                        "compile it again or upgrade davsim",
                        kernel.abi_version, kAbiVersion));
    }
    if (!request) return invalid("it was called like a function; launch it with <<<blocks, nullptr, stream>>>");
    if (request->blocks < 1 || request->blocks > device.settings.most_blocks) {
        return invalid(
            fmt::format("a launch needs 1 to {} blocks, not {}", device.settings.most_blocks, request->blocks));
    }
    try {
        if (device.graphs.capturing(device.streams.resolve(request->stream)) && !packs_whole_arguments(kernel))
            return invalid("an older davsim compiled it, so no graph can keep its arguments; compile it again");
    } catch (const CallError& error) {
        return invalid(error.what());
    }
    return std::nullopt;
}

// The launch's own line is known even where the host's code has no line tables.
std::function<model::Frames()> lines_of(const Request& request) {
    return [callers = host_lines(), own = model::Frame{request.file, request.line, ""}] {
        model::Frames frames = callers();
        const auto is_own = [&](const model::Frame& frame) {
            return frame.line == own.line &&
                   std::filesystem::path(frame.file).filename() == std::filesystem::path(own.file).filename();
        };
        frames.erase(frames.begin(), std::ranges::find_if(frames, is_own));
        return frames.empty() ? model::Frames{own} : frames;
    };
}

void submit(Device& device, const Kernel& kernel, const void* arguments, const Request& request) {
    // How far the launcher's frames are taken to reach, for a kernel whose large arguments stay there.
    constexpr size_t kLauncherBytes = 16 << 10;
    const bool packed = packs_whole_arguments(kernel);
    const std::span bytes(static_cast<const std::byte*>(arguments), packed ? kernel.argument_bytes : kLauncherBytes);
    aclrtStream stream = device.streams.resolve(request.stream);
    device.log.stream_info(
        fmt::format("{} queues kernel {} from {}:{}", stream, kernel.name, request.file, request.line));
    const auto run = std::make_shared<KernelRun>(device, kernel, request.blocks, stream, bytes, lines_of(request));
    device.enqueue(stream, [run] { return run->advance(); });
    if (!packed) device.drain(stream);
}

// False unless the stream is being captured, and its graph now has the launch.
bool capture(Device& device, const Kernel& kernel, const void* arguments, Request request) {
    aclrtStream stream = device.streams.resolve(request.stream);
    const std::shared_ptr<Graph> graph = device.graphs.capturing(stream);
    if (!graph) return false;
    const auto* first = static_cast<const std::byte*>(arguments);
    const std::vector kept(first, first + kernel.argument_bytes);
    graph->add_work(stream, kernel.name, [&device, kernel = &kernel, kept, request](aclrtStream queue) mutable {
        request.stream = queue;
        journal_queued(kernel->name);
        submit(device, *kernel, kept.data(), request);
    });
    return true;
}

}  // namespace
}  // namespace davsim::host

void davsim_push_launch(int64_t blocks, void* stream, const char* file, uint32_t line) {
    davsim::host::requests.push_front({blocks, stream, file, line});
}

void davsim_launch(const davsim::Kernel* kernel, const void* arguments) {
    using namespace davsim::host;
    std::optional<Request> request;
    if (!requests.empty()) {
        request = requests.front();
        requests.pop_front();
    }

    const Device::Lock lock;
    Device& device = Device::instance();
    std::optional<davsim::model::Finding> problem = check(device, *kernel, request);
    if (!problem && capture(device, *kernel, arguments, *request)) return;
    journal_queued(kernel->name);
    if (problem) {
        KernelRun::refuse(device, *kernel, request ? request->stream : nullptr, std::move(*problem));
    } else {
        submit(device, *kernel, arguments, *request);
    }
}
