#include "isa/vector/flows/memory_flows.h"

#include <optional>

#include "isa/vector/flows/flow_builder.h"
#include "isa/vector/semantics/indexed.h"
#include "isa/vector/semantics/streams.h"

namespace davsim::isa {
namespace {

using enum Port;
using enum Flow::Kind;
using enum VectorOp;

class Finder : FlowBuilder {
public:
    Finder(const Call& call, Flows& flows) : FlowBuilder(call, false, flows) {}

    void find() {
        switch (instruction_.op) {
            case Vgatherb:
            case Vgather2Bc: return gather();
            case Vscatter: return scatter();
            case Plds: return unpack(Ub, skew_);
            case Movvp: return unpack(A, instruction_.variant * packed_bits(instruction_).bytes());
            case Psts: return pack(packed(Ub, packed_bits(instruction_).bytes(), skew_), 0);
            case Pstu: return store_predicate();
            case Sprsts: return copy(Ub, skew_, Nothing, 0, sizeof(uint32_t));
            case Vstur:
            case Vstar:
                flows_of_stream(flows_);
                // AR comes from outside the recording, as UB does.
                flows_.steering |= bit_of(Ub);
                return;
            default: return;  // movp and sprclr give constants
        }
    }

private:
    void gather() {
        const IndexedLanes lanes(instruction_);
        const Elements to{Result, 0, lanes.bytes, lanes.share()}, bits = mask_bits(lanes.index_bytes);
        flows_.steering |= bit_of(A);
        for (uint32_t lane = 0; lane < lanes.count; ++lane) {
            if (!lanes.is_active(call_, lane)) continue;
            add_indexed(packed(Result, lanes.bytes, to.at(lane)),
                        packed(Ub, lanes.bytes, lanes.address(call_, call_.a, lane) - flows_.base));
        }
        add_where(true, bits, to, packed(A, lanes.index_bytes), lanes.count, Mix);
        add(to, bits, lanes.count, Mix);
    }

    // Takes neighbouring lanes together while their places in UB rise evenly.
    void scatter() {
        const IndexedLanes lanes(instruction_);
        flows_.steering |= bit_of(B) | bit_of(Mask);
        const auto place = [&](uint32_t lane) -> std::optional<uint32_t> {
            const uint64_t address = lanes.address(call_, call_.b, lane);
            if (!is_inside(call_, address, lanes.bytes)) return std::nullopt;
            return address - flows_.base;
        };
        for (uint32_t first = 0, count = 1; first < lanes.count; first += count, count = 1) {
            const std::optional<uint32_t> start = place(first);
            if (!start) continue;
            const bool active = lanes.is_active(call_, first);
            Elements to = packed(Ub, lanes.bytes, *start);
            for (; first + count < lanes.count && lanes.is_active(call_, first + count) == active; ++count) {
                const std::optional<uint32_t> next = place(first + count);
                if (count == 1 && next && *next >= *start) to.stride = *next - *start;
                if (next != to.at(count)) break;
            }
            const uint32_t offset = first * lanes.share();
            add(to, mask_bits(lanes.share(), offset), count, Mix);
            if (!active) continue;
            flows_.list.push_back({to, {A, offset, lanes.bytes, lanes.share()}, count, Move});
            add(to, packed(B, lanes.share(), offset), count, Mix);
        }
    }

    void unpack(Port from, uint32_t offset) {
        const uint32_t bytes = packed_bits(instruction_).bytes();
        add(packed(Result, kRegisterBytes / bytes), packed(from, 1, offset), bytes, Mix);
    }

    // Into the bytes of `to`, from packed byte `first` on.
    void pack(Elements to, uint32_t first) {
        const uint32_t lane = packed_bits(instruction_).lane;
        for (uint32_t bit = 0; bit < 8; ++bit)
            add(packed(to.port, 1, to.offset), {A, (8 * first + bit) * lane, 1, 8 * lane}, to.bytes, Mix);
    }

    void store_predicate() {
        Flows of_bytes;
        flows_of_stream(of_bytes);
        for (const Flow& flow : of_bytes.list)
            flow.from.port == A ? pack(flow.to, flow.from.offset) : flows_.list.push_back(flow);
    }

    void flows_of_stream(Flows& flows) const {
        SqueezeRegisters before = *call_.squeeze;
        if (advances_ar(instruction_)) before.ar -= before.squeezed;
        VectorInstruction plain = with_place(instruction_, before);
        plain.op = instruction_.op == Vstar ? Vstas : Vstus;
        Call call = call_;
        call.instruction = &plain;
        find_flows(call, MaskValue::Actual, flows);
    }

    const VectorInstruction& instruction_ = *call_.instruction;
    const uint32_t skew_ = instruction_.address % kBlockBytes;
};

}  // namespace

void find_memory_flows(const Call& call, Flows& flows) { Finder(call, flows).find(); }

}  // namespace davsim::isa
