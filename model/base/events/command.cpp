#include "model/base/events/command.h"

#include <algorithm>

#include "model/base/chip/paths.h"

namespace davsim::model {
namespace {

std::string_view mnemonic_of(const Set& set) {
    if (std::holds_alternative<Flag>(set)) return "SET_FLAG";
    if (std::holds_alternative<BufferTicket>(set)) return "RLS_BUF";
    return std::get<CrossCoreSet>(set).mode == CrossCoreMode::OnePeer ? "SET_INTRA_BLOCK" : "SET_CROSS_CORE";
}

std::string_view mnemonic_of(const Wait& wait) {
    if (std::holds_alternative<Flag>(wait)) return "WAIT_FLAG";
    if (std::holds_alternative<BufferTicket>(wait)) return "GET_BUF";
    return std::get<Counter>(wait).intra_block ? "WAIT_INTRA_BLOCK" : "WAIT_CROSS_CORE";
}

std::string_view mnemonic_of(PipeBarrier) { return "BAR"; }
std::string_view mnemonic_of(const OperationCall& call) { return info(call.operation->work.path).mnemonic; }
std::string_view mnemonic_of(const VectorCall&) { return "VF"; }
std::string_view mnemonic_of(const ThreadsCall&) { return "SIMT_VF"; }

}  // namespace

std::string_view Command::mnemonic() const {
    return std::visit([](const auto& what) { return mnemonic_of(what); }, action);
}

bool Command::conflicts_with(isa::Space space, uint64_t address, uint64_t bytes, bool write) const {
    if (std::holds_alternative<ThreadsCall>(action)) return space == isa::Space::UB;
    const isa::Footprint* footprint = nullptr;
    if (operation() != nullptr) footprint = &operation()->footprint;
    if (const auto* call = std::get_if<VectorCall>(&action)) footprint = &call->function->reach;
    if (footprint == nullptr) return false;

    const auto overlaps = [&](const isa::Region& region) {
        return region.memory.space == space && region.address < address + bytes &&
               address < region.address + region.extent();
    };
    return std::ranges::any_of(footprint->writes, overlaps) ||
           (write && std::ranges::any_of(footprint->reads, overlaps));
}

}  // namespace davsim::model
