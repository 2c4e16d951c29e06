#include "runtime/host/device/transfer.h"

#include <fmt/core.h>

#include <cstring>

namespace davsim::host {
namespace {

HostChecks::Work submit_transfer(Device& device, const Transfer& transfer, model::StreamId stream,
                                 std::string_view call) {
    model::StreamWork what{model::StreamWork::Kind::Transfer, std::string(call), host_lines()};
    const auto add_use = [&](const Transfer::End& end, model::AccessKind kind) {
        if (!end.buffer) return;
        model::ByteSet& bytes = what.uses.emplace_back(model::BufferUse{*end.buffer, kind}).bytes;
        for (uint64_t row = 0; row < transfer.height; ++row)
            bytes.add({{}, end.address + row * end.pitch, transfer.width});
    };
    if (transfer.from) add_use(*transfer.from, model::AccessKind::Read);
    add_use(transfer.to, model::AccessKind::Write);
    return device.host_checks.submit(stream, std::move(what));
}

// Calls `access` with the host's address of the first row, unless that memory was freed while the transfer waited.
void reach_end(Device& device, const Transfer& transfer, const Transfer::End& end,
               const std::function<void(std::byte*)>& access) {
    auto* const first = reinterpret_cast<std::byte*>(end.address);
    if (!end.buffer) return access(first);
    const model::AddressRange range{end.address, end.address + (transfer.height - 1) * end.pitch + transfer.width};
    if (end.is_on_device()) {
        const model::GlobalMemory::Allocation* allocation = device.gm.find(end.address);
        if (allocation != nullptr && allocation->holds(range.begin, range.size())) access(device.gm.at(end.address));
    } else if (const auto buffer = device.pinned.find(end.address);
               buffer && range.end <= buffer->address + buffer->bytes) {
        device.pinned.reach(range, [&] { access(first); });
    }
}

void perform(Device& device, const Transfer& transfer, const HostChecks::Work& work) {
    const auto write_rows = [&](const std::byte* from) {
        reach_end(device, transfer, transfer.to, [&](std::byte* to) {
            for (uint64_t row = 0; row < transfer.height; ++row) {
                const uint64_t offset = row * transfer.to.pitch;
                transfer.from ? std::memmove(to + offset, from + row * transfer.from->pitch, transfer.width)
                              : std::memset(to + offset, transfer.value, transfer.width);
                device.tell(model::HostWrote{transfer.to.address + offset, transfer.width});
                if (transfer.to.is_on_device())
                    device.scheduler.drop_from_l2(transfer.to.address + offset, transfer.width);
            }
        });
    };
    device.host_checks.start(work);
    if (transfer.height > 0)
        transfer.from ? reach_end(device, transfer, *transfer.from, write_rows) : write_rows(nullptr);
    device.host_checks.finish(work);
}

}  // namespace

// A card does not wait for the queued work. davsim does, to learn which bytes that work touches.
void Transfer::perform_now(Device& device, std::string_view call) const {
    device.scheduler.finish_all();
    perform(device, *this, submit_transfer(device, *this, model::kHostStream, call));
}

void Transfer::perform_on(Device& device, aclrtStream stream, std::string_view call) const {
    aclrtStream queue = device.streams.resolve(stream);
    device.log.stream_info(fmt::format("{} queues a {} of {} bytes", queue, from ? "copy" : "fill", width * height));
    if (height == 0) return;
    // With pageable memory, the call returns only when the copy is over.
    if (!to.buffer || (from && !from->buffer)) {
        require_finished(device.scheduler.finish(queue));
        perform(device, *this, submit_transfer(device, *this, queue, call));
        device.wait_for(queue);
        return;
    }
    device.enqueue(queue, [&device, transfer = *this, work = submit_transfer(device, *this, queue, call)] {
        perform(device, transfer, work);
        return true;
    });
}

}  // namespace davsim::host
