#include "runtime/host/launch/kernel_run.h"

#include <cstring>

#include "davsim/calls.h"
#include "model/base/events/thread_events.h"
#include "runtime/host/choices/protocol.h"
#include "runtime/host/debug/observers.h"
#include "runtime/host/journal/publish.h"
#include "runtime/host/journal/results.h"
#include "runtime/host/launch/last_launch.h"
#include "runtime/host/launch/traces.h"

namespace davsim::host {
namespace {

Libraries libraries_of(const Kernel& kernel) {
    Libraries libraries;
    if (*kernel.pto != '\0') libraries["PTO"] = kernel.pto;
    if (*kernel.ascend_c != '\0') libraries["Ascend C"] = kernel.ascend_c;
    return libraries;
}

model::Effects effects_of(model::Skip skip) {
    if (skip == model::Skip::Values) return model::Effects::None;
    return skip == model::Skip::Mmad ? model::Effects::AllButMmad : model::Effects::All;
}

isa::Dim3 narrowed(isa::LaunchShape::Size size) {
    return {static_cast<uint32_t>(size.x), static_cast<uint32_t>(size.y), static_cast<uint32_t>(size.z)};
}

// All that the scalar unit does in a block of a SIMT kernel.
std::function<void()> program_for(const isa::ThreadFunction& function, isa::Dim3 size,
                                  std::span<const std::byte> arguments) {
    return [&function, size, arguments] {
        davsim_threads_call(function.site, &function, size.x, size.y, size.z, arguments.data(), arguments.size());
    };
}

aclError status_of(const model::Finding& error) {
    const bool hangs = error.kind == model::FindingKind::Deadlock || error.kind == model::FindingKind::Runaway;
    const auto is_cube = [](const model::FindingSite& site) { return site.core.find("cubecore") != std::string::npos; };
    if (std::ranges::any_of(error.sites, is_cube))
        return hangs ? ACL_ERROR_RT_AICORE_TIMEOUT : ACL_ERROR_RT_AICORE_EXCEPTION;
    return hangs ? ACL_ERROR_RT_VECTOR_CORE_TIMEOUT : ACL_ERROR_RT_VECTOR_CORE_EXCEPTION;
}

// What only a check saw leaves no status, as on a card, so choosing checks changes nothing for the program.
void leave_on_stream(Streams& streams, aclrtStream stream, const model::LaunchResult& result) {
    const model::Finding* error = fatal_finding(result.findings);
    if (!error) return;
    try {
        streams.add_failure(stream, {status_of(*error), fmt::format("{} in kernel {}: {}", name_of(error->kind),
                                                                    result.kernel, error->message)});
    } catch (const CallError& missing) {
        remember("the launch of " + result.kernel, missing.status, missing.what());
    }
}

}  // namespace

KernelRun::KernelRun(Device& device, const Kernel& kernel, const isa::LaunchShape& shape, aclrtStream stream,
                     std::span<const std::byte> arguments, std::function<model::Frames()> lines)
    : device_(device),
      libraries_(libraries_of(kernel)),
      stream_(stream),
      lines_(std::move(lines)),
      work_(device.host_checks.submit(
          stream, {model::StreamWork::Kind::Launch, fmt::format("kernel {}", kernel.name), lines_})),
      ticket_(note_launch()),
      trace_request_(take_trace_request()) {
    if (packs_whole_arguments(kernel)) {
        own_arguments_.resize(arguments.size() / sizeof(std::max_align_t) + 1);
        std::ranges::copy(arguments, reinterpret_cast<std::byte*>(own_arguments_.data()));
        arguments = std::as_bytes(std::span(own_arguments_));
    }
    const auto program = [&](void (*entry)(const void*)) -> std::function<void()> {
        if (entry == nullptr) return nullptr;
        return [entry, packed = arguments.data()] { entry(packed); };
    };
    launch_ = {.kernel = kernel.name,
               .blocks = static_cast<uint32_t>(model::count_of(narrowed(shape.grid))),
               .vector_program = program(kernel.vector_entry),
               .cube_program = program(kernel.cube_entry),
               .vectors_per_block = kernel.vectors_per_block,
               .effects = effects_of(device.settings.skip),
               .definition = kernel.site,
               .arguments = arguments,
               .unmixed = is_unmixed(kernel),
               .batch_mode = is_in_batch_mode(kernel),
               .released_ub_bytes = released_ub_bytes(kernel),
               .static_ub_bytes = static_ub_bytes(kernel),
               .dynamic_ub_bytes = shape.has_ub_bytes ? std::optional<uint32_t>(shape.ub_bytes) : std::nullopt,
               .grid = narrowed(shape.grid),
               .thread_stack_bytes = device.thread_stack_bytes,
               .thread_state = &davsim_thread,
               .loop_progress = &davsim_progress};
    if (const isa::ThreadFunction* function = threads_of(kernel)) {
        launch_.threads = narrowed(shape.threads);
        launch_.vector_program = program_for(*function, *launch_.threads, arguments);
    }
}

bool KernelRun::advance() {
    if (!watch_) start();
    return report_.has_value();
}

void KernelRun::start() {
    journal_start(launch_.kernel);
    const bool profiles = std::getenv(kProfileVariable) != nullptr;
    launch_.keeps_outset = profiles && device_.profiling.has_room();
    watch_.emplace(device_.settings, device_.gm, launch_, device_.registered_checks,
                   model::LaunchWatch::Options{.checks = launch_.changes_memory() ? device_.checks : model::Checks{},
                                               .profiles = profiles});
    device_.host_checks.start(work_);
    if (auto uses = device_.host_checks.watch(work_); uses && launch_.changes_memory()) watch_->add(std::move(uses));
    if (device_.log.is_on()) watch_->add(std::make_unique<model::EventLog>(device_.log.model));
    if (!trace_request_.elements.empty()) {
        tracer_.emplace(device_.settings, device_.gm, launch_, std::move(trace_request_));
        watch_->add(tracer_->make_observer());
    }
    add_line_watches(*watch_, device_.gm, launch_);
    add_debugger_aid(*watch_, device_.gm);
    if (Progress::is_wanted()) {
        auto progress = std::make_unique<Progress>(launch_);
        progress_ = progress.get();
        watch_->add(std::move(progress));
    }
    device_.scheduler.simulator().submit(launch_, watch_->observers(),
                                         [this](model::LaunchResult result) { end(std::move(result)); });
}

void KernelRun::end(model::LaunchResult result) {
    model::LaunchReport& report = report_.emplace(watch_->report(std::move(result)));
    announce(report, device_.suppressions);
    if (tracer_) traces_ = tracer_->traces(fatal_finding(report.findings) == nullptr);
    for (const model::ValueTrace& trace : traces_) announce(trace, report.kernel);
    if (fatal_finding(report.findings) != nullptr || !launch_.changes_memory()) device_.host_checks.excuse_outputs();
    device_.host_checks.finish(work_);
    note_result(ticket_, report, device_.host_checks.clock_of(stream_));
    leave_on_stream(device_.streams, stream_, report);

    const bool advises = device_.profiling.trim(report);
    device_.scheduler.afterwards(advises, [run = shared_from_this(), advises] {
        if (advises) run->advise();
        journal_launch(*run->report_, run->libraries_, run->traces_, run->device_.suppressions);
    });
}

void KernelRun::advise() {
    if (progress_ != nullptr) progress_->show_analysis();
    try {
        watch_->add_advice(device_.scheduler.simulator(), *report_, lines_);
    } catch (const std::exception& failure) {
        publish(model::finding_of(failure, {}));
    }
}

void KernelRun::refuse(Device& device, const Kernel& kernel, aclrtStream stream, model::Finding reason) {
    // Results keep the order of their launches.
    device.scheduler.finish_all();
    model::LaunchReport report;
    report.kernel = kernel.name;
    report.findings.push_back(std::move(reason));
    device.host_checks.excuse_outputs();
    take_trace_request();
    note_result(note_launch(), report, {});
    announce(report, device.suppressions);
    journal_launch(report, libraries_of(kernel), {}, device.suppressions);
    leave_on_stream(device.streams, stream, report);
}

}  // namespace davsim::host
