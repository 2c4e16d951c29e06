#include "runtime/host/device/own_hosts.h"

#include "runtime/host/device/device.h"
#include "runtime/host/journal/publish.h"

namespace davsim::host {

std::span<std::byte> contents_of(void* allocation) {
    const Device::Lock lock;
    const model::GlobalMemory::Allocation& found = *Device::instance().gm.find(reinterpret_cast<uint64_t>(allocation));
    return {found.data, found.requested};
}

void begin_program() {
    const Device::Lock lock;
    Device& device = Device::instance();
    device.registered_checks = model::make_checks();
    device.host_checks.begin_program();
    keep_findings_off_terminal();
}

std::vector<std::pair<uint64_t, uint64_t>> last_written(void* allocation) {
    const Device::Lock lock;
    const HostChecks::Work& launch = Device::instance().host_checks.last_launch();
    if (!launch) return {};
    std::vector<std::pair<uint64_t, uint64_t>> runs;
    for (const model::BufferUse& use : launch->uses) {
        const uint64_t start = use.buffer.address, end = start + use.buffer.bytes;
        if (!use.writes() || start != reinterpret_cast<uint64_t>(allocation)) continue;
        use.bytes.for_each([&](model::AddressRange run) {
            if (run.overlaps({start, end}))
                runs.emplace_back(std::max(run.begin, start) - start, std::min(run.end, end) - start);
        });
    }
    return runs;
}

}  // namespace davsim::host

int davsim_settle() {
    using namespace davsim::host;
    if (Device::is_in_use()) {
        const Device::Lock lock;
        Device& device = Device::instance();
        device.scheduler.finish_all();
        device.streams.take_any_failure();
        device.profiling = {};  // each test has a report of its own, so no launch repeats an earlier test's
    }
    return pardon_findings() ? 1 : 0;
}
