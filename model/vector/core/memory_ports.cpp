// Arbitrates between ready loads and stores, one cycle at a time.
#include "model/vector/core/memory_ports.h"

#include <algorithm>
#include <bit>

namespace davsim::model {

MemoryPorts::MemoryPorts(const DecodedCode& code, const VectorSettings& settings, std::vector<BankClash>* clashes)
    : code_(code), settings_(settings), clashes_(clashes) {
    loads_.ports.resize(settings.ports.loads);
    stores_.ports.resize(settings.ports.stores);
}

void MemoryPorts::add(uint32_t instruction, const InstructionTiming& timing) {
    const Decoded& access = code_[instruction];
    const BankUse use{access.banks, access.bank_cycles};
    const uint32_t registers_filled = access.results[1].kind() == isa::RegisterKind::Vector ? 2 : 1;
    Side& side = access.is_store() ? stores_ : loads_;
    side.ready.add({.instruction = instruction,
                    .slots = std::min(registers_filled, settings_.ports.ub_slots),
                    .interval = timing.interval,
                    .port_cycles = std::max(timing.interval, use.cycles),
                    .first_port_only = timing.first_unit_only,
                    .use = use});
}

void MemoryPorts::issue(Cycles now, std::vector<Issued>& issued) {
    bool try_loads = !loads_.ready.empty();
    bool try_stores = !stores_.ready.empty();
    while (try_loads || try_stores) {
        if (!try_stores || (try_loads && loads_.ready.oldest().instruction < stores_.ready.oldest().instruction)) {
            try_loads = try_oldest(loads_, now, issued) && !loads_.ready.empty();
        } else {
            try_stores = try_oldest(stores_, now, issued) && !stores_.ready.empty();
        }
    }
}

bool MemoryPorts::try_oldest(Side& side, Cycles now, std::vector<Issued>& issued) {
    const Access& access = side.ready.oldest();
    // From the last port down, to keep the first for accesses that can use no other.
    for (size_t number = access.first_port_only ? 1 : side.ports.size(); number-- > 0;) {
        Port& port = side.ports[number];
        if (port.free_at > now) continue;
        if (!fits(access, side, now)) {
            if (clashes_ != nullptr) note_clash(access, now);
            return false;
        }
        port = {now + access.port_cycles, access};
        // The table's latency already covers as many cycles as its interval.
        issued.push_back({access.instruction, access.port_cycles - access.interval});
        side.ready.remove_oldest();
        return true;
    }
    return false;
}

// For an access that does not fit. If slots are not what it lacks, banks are.
void MemoryPorts::note_clash(const Access& access, Cycles now) {
    uint32_t slots = access.slots;
    const Access* holder = nullptr;
    for (const Side* side : {&loads_, &stores_}) {
        for (const Port& port : side->ports) {
            if (port.free_at <= now) continue;
            slots += port.access.slots;
            if (holder == nullptr || (port.access.use.banks & access.use.banks) != 0) holder = &port.access;
        }
    }
    if (holder != nullptr && slots <= settings_.ports.ub_slots)
        clashes_->push_back({access.instruction, holder->instruction});
}

// Whether the accesses under way leave enough slots, and every bank that this one needs.
bool MemoryPorts::fits(const Access& access, const Side& side, Cycles now) const {
    const bool store = &side == &stores_;
    const BankGeometry& banks = settings_.banks;
    // A few rows can wait at their banks, unless an access has a queue of its own there.
    const auto clashes = [&](const Access& other) {
        const uint32_t allowed = other.use.cycles == 1 && access.use.cycles == 1 ? banks.queued_banks : 0;
        return static_cast<uint32_t>(std::popcount(other.use.banks & access.use.banks)) > allowed;
    };
    uint32_t slots = access.slots;
    uint64_t same_side_banks = 0;
    for (const Port& port : (store ? loads_ : stores_).ports) {
        if (port.free_at <= now) continue;
        if (clashes(port.access)) return false;
        slots += port.access.slots;
    }
    for (const Port& port : side.ports) {
        if (port.free_at <= now) continue;
        slots += port.access.slots;
        const bool merges = !store && port.access.use.banks == access.use.banks &&
                            have_one_address(code_, port.access.instruction, access.instruction);
        if (merges) continue;
        if (clashes(port.access)) return false;
        same_side_banks |= port.access.use.banks;
    }
    if (slots > settings_.ports.ub_slots) return false;
    return same_side_banks == 0 || !overloads_a_group(same_side_banks | access.use.banks,
                                                      store ? banks.group_writes : banks.group_reads, banks);
}

void MemoryPorts::add_to(Snapshot& snapshot) const {
    for (const Side* side : {&loads_, &stores_}) {
        side->ready.add_to(snapshot);
        for (const Port& port : side->ports) {
            snapshot.add_cycle(port.free_at);
            if (port.free_at > snapshot.now()) snapshot.add_instruction(port.access.instruction);
        }
    }
}

}  // namespace davsim::model
