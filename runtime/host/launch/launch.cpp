// Checks a launch, and queues it on its stream.
#include "davsim/launch.h"

#include <fmt/core.h>

#include <forward_list>
#include <optional>

#include "model/base/settings/simt_settings.h"
#include "runtime/host/launch/kernel_run.h"

namespace davsim::host {
namespace {

// What stands between <<< and >>>, and where.
struct Request {
    isa::LaunchShape shape;
    aclrtStream stream;
    const char* file;
    uint32_t line;
};

// A list, which holds no memory while it is empty, so that exit handlers can still launch.
thread_local std::forward_list<Request> requests;
thread_local std::optional<isa::LaunchShape> next_shape;

// A size that is no size at all counts as its worst side, and a vast one as the most that fits.
int64_t count_in(isa::LaunchShape::Size size) {
    if (const int64_t least = std::min({size.x, size.y, size.z}); least < 1) return least;
    return size.x > INT64_MAX / size.y / size.z ? INT64_MAX : size.x * size.y * size.z;
}

// Only the kernel tells what the second of <<<blocks, 256>>> means.
isa::LaunchShape shape_for(const Kernel& kernel, isa::LaunchShape shape) {
    if (threads_of(kernel) != nullptr && shape.ub_bytes_may_be_threads)
        return {.grid = shape.grid, .threads = {shape.ub_bytes}, .has_threads = true, .has_ub_bytes = true};
    if (threads_of(kernel) != nullptr) shape.has_ub_bytes = true;
    // For a kernel without SIMT code, that operand may be anything.
    if (!shape.has_threads && (shape.ub_bytes < 0 || shape.ub_bytes > INT32_MAX)) shape.has_ub_bytes = false;
    return shape;
}

std::optional<std::string> why_invalid(const isa::LaunchShape& shape, const Kernel& kernel,
                                       const model::Settings& settings) {
    const int64_t blocks = count_in(shape.grid), threads = count_in(shape.threads);
    if (blocks < 1 || blocks > settings.most_blocks)
        return fmt::format("a launch needs 1 to {} blocks, not {}", settings.most_blocks, blocks);
    const isa::ThreadFunction* function = threads_of(kernel);
    if (function == nullptr) {
        if (!shape.has_threads && blocks == shape.grid.x) return std::nullopt;
        return "it is no SIMT kernel, so it takes a number of blocks and no threads; for a SIMT kernel, compile with "
               "--enable-simt";
    }
    if (!shape.has_threads) {
        return "a SIMT kernel needs its number of threads: launch it with <<<grid, threads, ub_bytes, stream>>>, give "
               "its case 'threads', or write kernel[grid, threads] in Python";
    }
    if (threads < 1) return fmt::format("a block needs at least 1 thread, not {}", threads);
    if (shape.ub_bytes < 0 || shape.ub_bytes > settings.memory_bytes.at(isa::Space::UB))
        return fmt::format("{} bytes of dynamic UB do not fit into UB", shape.ub_bytes);
    return settings.simt->why_too_many(*function, threads);
}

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
    if (const auto why = why_invalid(request->shape, kernel, device.settings)) return invalid(*why);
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
    const auto run = std::make_shared<KernelRun>(device, kernel, request.shape, stream, bytes, lines_of(request));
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

void davsim_shape_launch(const davsim::isa::LaunchShape* shape) { davsim::host::next_shape = *shape; }

void davsim_push_launch(int64_t blocks, void* stream, const char* file, uint32_t line) {
    using namespace davsim::host;
    const davsim::isa::LaunchShape plain{.grid = {blocks}, .threads = {}};
    requests.push_front({std::exchange(next_shape, std::nullopt).value_or(plain), stream, file, line});
}

void davsim_launch(const davsim::Kernel* kernel, const void* arguments) {
    using namespace davsim::host;
    std::optional<Request> request;
    if (!requests.empty()) {
        request = requests.front();
        requests.pop_front();
        request->shape = shape_for(*kernel, request->shape);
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
