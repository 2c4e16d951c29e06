#include "model/hardware/flags/buffer_locks.h"

namespace davsim::model {

BufferTicket BufferLocks::ticket_to_release(isa::Pipe pipe, uint32_t id) {
    Buffer& lock = buffer(id);
    lock.pending.emplace(lock.issued, pipe);
    return {id, lock.issued++};
}

void BufferLocks::release(BufferTicket ticket, SignalHandle signal) {
    Buffer& lock = buffer(ticket.id);
    lock.pending.erase(ticket.releases);
    // An earlier release of this pipe is still wanted if a get between the two has yet to pass.
    std::erase_if(lock.released, [&](const Release& old) {
        const auto get = lock.awaited.upper_bound(old.number);
        return old.signal->from.pipe == signal->from.pipe && (get == lock.awaited.end() || *get > ticket.releases);
    });
    lock.released.push_back({ticket.releases, std::move(signal)});
}

std::optional<Signals> BufferLocks::try_get(BufferTicket ticket) {
    Buffer& lock = buffer(ticket.id);
    if (!lock.pending.empty() && lock.pending.begin()->first < ticket.releases) return std::nullopt;
    lock.awaited.erase(lock.awaited.find(ticket.releases));
    // A later release may have happened already, but orders nothing here.
    Signals earlier;
    for (const Release& release : lock.released) {
        if (release.number < ticket.releases) earlier.push_back(release.signal);
    }
    return earlier;
}

}  // namespace davsim::model
