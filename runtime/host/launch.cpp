// Checks a launch, runs it on the model, and leaves its status on the stream.
#include "davsim/launch.h"

#include <fmt/core.h>

#include <forward_list>
#include <optional>

#include "model/simulate.h"
#include "runtime/host/crash_notice.h"
#include "runtime/host/device.h"
#include "runtime/host/journal.h"
#include "runtime/host/progress.h"
#include "runtime/host/protocol.h"
#include "runtime/host/publish.h"
#include "runtime/host/results.h"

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

model::Finding error_at(const Kernel& kernel, const std::optional<Request>& request, std::string kind,
                        std::string message) {
    model::FindingSite site;
    if (request) {
        site.note = "the launch";
        site.frames.push_back({request->file, request->line, ""});
    } else if (kernel.site) {
        site.note = "the kernel's definition";
        site.frames.push_back({kernel.site->file, kernel.site->line, kernel.name});
    }
    return {std::move(kind), model::Severity::Error, std::move(message), 1, {std::move(site)}, /*fatal=*/true};
}

std::optional<model::Finding> check(const Device& device, const Kernel& kernel, const std::optional<Request>& request) {
    const auto invalid = [&](std::string why) { return error_at(kernel, request, "invalid-launch", std::move(why)); };
    if (kernel.abi_version > kAbiVersion) {
        return error_at(
            kernel, request, "unsupported",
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
        device.streams.resolve(request->stream);
    } catch (const CallError& error) {
        return invalid(error.what());
    }
    return std::nullopt;
}

model::LaunchResult stopped_by(const Kernel& kernel, model::Finding finding) {
    model::LaunchResult result;
    result.kernel = kernel.name;
    result.findings.push_back(std::move(finding));
    return result;
}

model::LaunchResult run(Device& device, const Kernel& kernel, const void* arguments,
                        const std::optional<Request>& request) {
    if (std::optional<model::Finding> problem = check(device, kernel, request)) {
        return stopped_by(kernel, std::move(*problem));
    }
    journal_start(kernel.name);
    try {
        const CrashNotice notice(kernel);
        const auto program = [&](void (*entry)(const void*)) -> std::function<void()> {
            if (entry == nullptr) return nullptr;
            return [=] { entry(arguments); };
        };
        const auto blocks = static_cast<uint32_t>(request->blocks);
        Progress progress(kernel.name, blocks);
        model::Launch launch{
            kernel.name,  blocks, program(kernel.vector_entry), program(kernel.cube_entry), kernel.vectors_per_block,
            device.checks};
        if (device.settings.skip == model::Skip::Mmad) launch.effects = model::Effects::AllButMmad;
        if (device.settings.skip == model::Skip::Values) {
            launch.effects = model::Effects::None;
            launch.checks = {};
        }
        launch.profiles = std::getenv(kProfileVariable) != nullptr;
        launch.wants_advice = [&](const model::LaunchResult& result) {
            progress.show_analysis();
            return device.profiling.wants_detail(result);
        };
        if (Progress::is_wanted()) launch.progress = std::bind_front(&Progress::show, &progress);
        model::LaunchResult result = model::simulate(device.settings, device.gm, launch);
        device.profiling.trim(result);
        return result;
    } catch (const std::exception& error) {
        // The caller is a kernel's host stub, through which nothing may be thrown.
        return stopped_by(
            kernel, error_at(kernel, request, "internal-error", fmt::format("davsim itself failed: {}", error.what())));
    }
}

Libraries libraries_of(const Kernel& kernel) {
    constexpr uint32_t kFirstVersionWithLibraries = 2;
    Libraries libraries;
    if (kernel.abi_version < kFirstVersionWithLibraries) return libraries;
    if (*kernel.pto != '\0') libraries["PTO"] = kernel.pto;
    if (*kernel.ascend_c != '\0') libraries["Ascend C"] = kernel.ascend_c;
    return libraries;
}

// What only a checker saw leaves no status, as on a card, so choosing checks changes nothing for the program.
void leave_on_stream(Streams& streams, aclrtStream stream, const model::LaunchResult& result) {
    const model::Finding* error = fatal_finding(result.findings);
    if (!error) return;
    const bool hangs = error->kind == "deadlock" || error->kind == "runaway";
    try {
        streams.add_failure(stream, {hangs ? ACL_ERROR_RT_VECTOR_CORE_TIMEOUT : ACL_ERROR_RT_VECTOR_CORE_EXCEPTION,
                                     fmt::format("{} in kernel {}: {}", error->kind, result.kernel, error->message)});
    } catch (const CallError& missing) {
        remember("the launch of " + result.kernel, missing.status, missing.what());
    }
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

    Device& device = Device::instance();
    const std::lock_guard lock(device.mutex);
    const davsim::model::LaunchResult result = run(device, *kernel, arguments, request);
    device.events.now += result.cycles;
    publish(result, libraries_of(*kernel), device.suppressions);
    leave_on_stream(device.streams, request ? request->stream : nullptr, result);
}
