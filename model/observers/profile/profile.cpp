#include "model/observers/profile/profile.h"

namespace davsim::model {

std::string_view name_of(Cause cause) {
    switch (cause) {
        case Cause::Launch: return "launch";
        case Cause::Scalar: return "scalar";
        case Cause::Work: return "work";
        case Cause::Latency: return "latency";
        case Cause::Bandwidth: return "bandwidth";
        case Cause::Synchronisation: return "synchronisation";
    }
    return {};
}

std::string_view name_of(const Stall& stall) {
    if (const auto* pipe = std::get_if<isa::Pipe>(&stall)) return name_of(*pipe);
    switch (std::get<Idleness>(stall)) {
        case Idleness::Launch: return "launch";
        case Idleness::EmptyQueue: return "empty queue";
        case Idleness::FullQueue: return "full queue";
        case Idleness::Barrier: return "barrier";
        case Idleness::UnitFlag: return "unit flag";
        case Idleness::OtherCore: return "other core";
        case Idleness::Finished: return "finished";
        case Idleness::Failure: return "failure";
    }
    return {};
}

Totals& Totals::operator+=(const Totals& other) {
    count += other.count;
    cycles += other.cycles;
    stall_cycles += other.stall_cycles;
    bytes += other.bytes;
    return *this;
}

}  // namespace davsim::model
