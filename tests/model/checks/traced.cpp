#include "tests/model/checks/traced.h"

#include <array>

namespace davsim::model::test {

using namespace isa;

Value Traced::add(const VectorInstruction& instruction) {
    code.push_back(instruction);
    return result_of(code.size() - 1);
}

Value Traced::load(uint64_t address, LoadDistribution distribution) {
    return add({.op = VectorOp::Vlds, .variant = static_cast<uint8_t>(distribution), .address = address});
}

Value Traced::first(uint64_t lanes, Type type) { return add({.op = VectorOp::Plt, .type = type, .scalar = lanes}); }

void Traced::store(Value value, uint64_t address, uint64_t bytes) {
    add({.op = VectorOp::Vsts, .a = value, .mask = first(bytes), .address = address});
}

void Traced::run(Bytes& ub, VectorTrace* trace) const {
    RegisterFile file;
    VectorProgram(code).run(std::as_writable_bytes(std::span(ub)), {}, file, trace);
}

void Traced::interpret(Bytes& ub, VectorTrace& trace) const {
    VectorInterpreter interpreter;
    for (const VectorInstruction& instruction : code) {
        interpreter.step(instruction, std::as_writable_bytes(std::span(ub)), {}, &trace);
    }
}

VectorAccesses Traced::accesses(const VectorTrace& trace) const {
    static std::array<Site, 256> all;
    std::vector<const Site*> sites;
    for (uint32_t index = 0; index < code.size(); ++index) {
        all.at(index).line = index;
        sites.push_back(&all[index]);
    }
    return trace.accesses(sites);
}

VectorAccesses Traced::accesses(Bytes ub) const {
    VectorTrace trace;
    run(ub, &trace);
    return accesses(trace);
}

std::string text_of(const std::vector<VectorAccesses::Run>& runs) {
    std::string text;
    for (const VectorAccesses::Run& run : runs) {
        text += (text.empty() ? "" : " ") + std::to_string(run.address) + "+" + std::to_string(run.bytes);
    }
    return text;
}

}  // namespace davsim::model::test
