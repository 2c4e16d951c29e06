#include "model/observers/origins/wanted_lanes.h"

namespace davsim::model::origins {
namespace {

using isa::Port;

bool feeds(const WantedLanes::Link& link, const WantedLanes::Lane& result) {
    return link.to_port == result.port && link.to < result.offset + isa::bytes_of(result.type) &&
           result.offset < link.to + link.to_bytes;
}

isa::Flows flows_of(const Execution& execution) {
    isa::Register result = execution.contents(Port::Result), second_result = execution.contents(Port::SecondResult);
    VectorRun& run = execution.run;
    isa::Flows flows;
    isa::find_flows({&execution.instruction, &result, &second_result, &execution.contents(Port::A),
                     &execution.contents(Port::B), &execution.contents(Port::C), &execution.contents(Port::Mask),
                     run.ub, run.call.ctrl, &run.squeezes[execution.index]},
                    isa::MaskValue::Actual, flows);
    return flows;
}

}  // namespace

WantedLanes::WantedLanes(const Execution& execution) : execution_(execution) {
    const isa::Flows flows = flows_of(execution);
    for (const isa::Flow& flow : flows.list) add_links(flow, flows);
    // Of the stores whose masks leave a byte out, only the last is of interest.
    std::erase_if(links_, [&](const Link& link) {
        if (link.to_port != Port::Ub || written_.contains(link.to)) return false;
        const std::optional<Want> want = want_in_ub(link.to);
        return want && want->passed_over;
    });

    std::set<uint32_t> in_ub;
    for (const Link& link : links_) {
        for (uint32_t byte = 0; link.to_port == Port::Ub && byte < link.to_bytes; ++byte) in_ub.insert(link.to + byte);
    }
    for (const uint32_t address : in_ub) add_result(Port::Ub, address);
    for (const Port port : {Port::Result, Port::SecondResult}) {
        if (!execution.run.wanted.contains(execution.value_of(port))) continue;
        for (uint32_t byte = 0; byte < isa::kRegisterBytes; ++byte) add_result(port, byte);
    }
}

std::optional<Want> WantedLanes::want_in_ub(uint32_t address) const {
    std::optional<Want> found;
    execution_.run.ub_wants.for_each(address, address + 1, [&](uint64_t, uint64_t, const auto& want) { found = want; });
    return found;
}

// The type that its reader took it for.
std::optional<isa::Type> WantedLanes::wanted_as(Port port, uint32_t offset) const {
    if (port == Port::Ub) {
        const std::optional<Want> want = want_in_ub(offset);
        return want ? std::optional(want->type) : std::nullopt;
    }
    const auto found = execution_.run.wanted.find(execution_.value_of(port));
    if (found == execution_.run.wanted.end() || !found->second.bytes[offset]) return std::nullopt;
    return found->second.type;
}

// A predicate's type is that of the lanes that it governs.
isa::Type WantedLanes::type_of_source(const isa::Flow& flow, isa::Ports steering, isa::Type wanted) const {
    const isa::VectorInstruction& instruction = execution_.instruction;
    const isa::Type own = instruction.type != isa::Type::None ? instruction.type : wanted;
    const Port port = flow.from.port;
    if (execution_.is_predicate(port))
        return flow.from.stride > 1 && flow.from.bytes == 1 ? unsigned_type(flow.from.stride) : own;
    if (flow.kind == isa::Flow::Kind::Move && execution_.moves()) return wanted;
    if (port == Port::Ub || (steering & isa::bit_of(port)) != 0) return unsigned_type(flow.from.bytes);
    return port != Port::C && instruction.source_type != isa::Type::None ? instruction.source_type : own;
}

void WantedLanes::add_links(const isa::Flow& flow, const isa::Flows& flows) {
    const bool mixes = flow.kind == isa::Flow::Kind::Mix;
    for (uint32_t element = 0; element < flow.count; ++element) {
        const uint32_t to = flow.to.at(element) + (flow.to.port == Port::Ub ? flows.base : 0);
        const uint32_t from = flow.from.at(element) + (flow.from.port == Port::Ub ? flows.base : 0);
        bool is_linked = false;
        for (uint32_t byte = 0; byte < flow.to.bytes; ++byte) {
            const std::optional<isa::Type> wanted = wanted_as(flow.to.port, to + byte);
            if (!wanted) continue;
            if (flow.to.port == Port::Ub && flow.from.port != Port::Mask) written_.insert(to + byte);
            if (mixes && std::exchange(is_linked, true)) continue;
            const isa::Type type = type_of_source(flow, flows.steering, *wanted);
            links_.push_back({flow.to.port, flow.from.port, to + byte, mixes ? flow.to.bytes - byte : 1,
                              mixes ? from : from + byte, mixes ? flow.from.bytes : 1, type});
        }
    }
}

void WantedLanes::add_result(Port port, uint32_t byte) {
    const std::optional<isa::Type> wanted = wanted_as(port, byte);
    if (!wanted) return;
    const isa::Type own = execution_.instruction.type;
    const isa::Type type =
        execution_.moves() || execution_.is_predicate(port) || own == isa::Type::None ? *wanted : own;
    // Each byte of a predicate is a bit of its own.
    const Lane lane{port, execution_.is_predicate(port) ? byte : byte - byte % isa::bytes_of(type), type};
    if (results_.empty() || results_.back() != lane) results_.push_back(lane);
}

bool WantedLanes::is_masked_off(const Lane& result) const {
    const isa::VectorOp op = execution_.instruction.op;
    if (op == isa::VectorOp::Vsel || op == isa::VectorOp::Psel) return false;
    bool has_mask = false;
    for (const Link& link : links_) {
        if (link.from_port != Port::Mask || !feeds(link, result)) continue;
        if (execution_.is_on(Port::Mask, link.from)) return false;
        has_mask = true;
    }
    return has_mask;
}

std::vector<WantedLanes::Lane> WantedLanes::sources_of(const Lane& result, Port port) const {
    std::map<uint32_t, isa::Type> found;
    for (const Link& link : links_) {
        if (link.from_port != port || !feeds(link, result)) continue;
        const uint32_t size = isa::bytes_of(link.type);
        const uint32_t first = execution_.is_predicate(port) ? link.from : link.from - link.from % size;
        for (uint32_t at = first; at < link.from + link.from_bytes; at += size) found.emplace(at, link.type);
    }
    std::vector<Lane> sources;
    sources.reserve(found.size());
    for (const auto [offset, type] : found) sources.push_back({port, offset, type});
    return sources;
}

std::vector<Element> WantedLanes::operands_of(const Lane& result, Port port) const {
    std::vector<Element> elements;
    for (const Lane& source : sources_of(result, port))
        elements.push_back(execution_.element_in(port, source.offset, source.type));
    return elements;
}

}  // namespace davsim::model::origins
