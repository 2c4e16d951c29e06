// One launch, from its turn on its stream to the publication of its results.
#pragma once

#include <memory>
#include <optional>

#include "davsim/launch.h"
#include "model/observers/launch_watch.h"
#include "model/observers/origins/value_tracer.h"
#include "runtime/host/device/device.h"
#include "runtime/host/journal/journal.h"
#include "runtime/host/launch/progress.h"

namespace davsim::host {

class KernelRun : public std::enable_shared_from_this<KernelRun> {
public:
    // `arguments` must last as long as the run, unless the kernel says how long they are.
    KernelRun(Device& device, const Kernel& kernel, const isa::LaunchShape& shape, aclrtStream stream,
              std::span<const std::byte> arguments, std::function<model::Frames()> lines);

    // As Scheduler::Work.
    bool advance();
    // For a launch that cannot start.
    static void refuse(Device& device, const Kernel& kernel, aclrtStream stream, model::Finding reason);

private:
    void start();
    void end(model::LaunchResult result);
    void advise();

    Device& device_;
    Libraries libraries_;
    aclrtStream stream_;
    model::LaunchLines lines_;
    HostChecks::Work work_;
    uint64_t ticket_;  // for davsim/query.h
    model::TraceRequest trace_request_;
    std::vector<std::max_align_t> own_arguments_;
    model::Launch launch_;
    std::optional<model::LaunchWatch> watch_;
    Progress* progress_ = nullptr;
    std::optional<model::ValueTracer> tracer_;
    std::optional<model::LaunchReport> report_;
    std::vector<model::ValueTrace> traces_;
};

}  // namespace davsim::host
