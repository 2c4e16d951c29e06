#include "model/hardware/memory/bus_interface.h"

#include "isa/base/fault.h"

namespace davsim::model {

// A vector core can only mean its own UB.
Ram& BusInterface::ram(isa::Memory memory) const {
    if (memory.space == isa::Space::UB && !core_.is_cube) memory.sub_block = core_.sub_block;
    return rams_->ram(memory);
}

std::byte* BusInterface::at(isa::Memory memory, uint64_t address) const {
    if (memory.space == isa::Space::GM) return task_->gm.at(address);
    return ram(memory).bytes().data() + address;
}

void BusInterface::check(isa::Memory memory, uint64_t address, uint64_t count, AccessPhrase access) {
    if (memory.space == isa::Space::GM) {
        task_->gm.bytes(address, count, access);
    } else if (const uint64_t size = ram(memory).size(); address > size || count > size - address) {
        throw isa::Fault(isa::FaultKind::OutOfBounds,
                         fmt::format("{0} {1} {2} bytes of {3} from {4:#x}, but {3} ends at {5:#x}", access.subject,
                                     verb_of(access.kind), count, name_of(memory.space), address, size));
    }
}

std::byte* BusInterface::settled(isa::Memory memory, uint64_t address) {
    data_.catch_up();
    return at(memory, address);
}

void BusInterface::apply(const std::shared_ptr<const isa::Operation>& operation) {
    data_.defer(core_.cluster, *this, operation);
    if (operation->learns_from_data()) data_.catch_up();
}

Transfer BusInterface::transfer(const OperationCall& call) {
    const Transfer transfer = gm->transfer(core_, *call.operation, *call.path);
    task_->hbm_bytes += transfer.hbm_bytes;
    return transfer;
}

Transfer BusInterface::transfer_lines(const LineRequests& requests) {
    const Transfer transfer = gm->transfer_lines(requests);
    task_->hbm_bytes += transfer.hbm_bytes;
    return transfer;
}

}  // namespace davsim::model
