// The flows of each vector instruction. They mirror the semantics under isa/vector/.
#include "isa/vector/flows/flows.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "isa/base/fault.h"
#include "isa/formats/types.h"
#include "isa/vector/flows/absorption.h"
#include "isa/vector/flows/counting_flows.h"
#include "isa/vector/flows/flow_builder.h"
#include "isa/vector/flows/memory_flows.h"
#include "isa/vector/semantics/ub_access.h"
#include "isa/vector/table/table.h"

namespace davsim::isa {
namespace {

using enum Port;
using enum Flow::Kind;
using enum VectorOp;

constexpr uint32_t kBlocks = kRegisterBytes / kBlockBytes;
constexpr uint32_t kHalf = kRegisterBytes / 2;

constexpr Elements lanes_of(Port port, RegisterKind kind, uint32_t width) {
    return {port, 0, kind == RegisterKind::Predicate ? 1 : width, width};
}

class Finder : FlowBuilder {
public:
    Finder(const Call& call, bool any_mask, Flows& flows) : FlowBuilder(call, any_mask, flows) {}

    void find() {
        flows_.list.clear();
        flows_.steering = 0;
        flows_.base = base_of_flows(call_);
        switch (row_.family) {
            case VectorFamily::Indexed:
            case VectorFamily::PredicateMoves:
            case VectorFamily::Streams: return find_memory_flows(call_, flows_);
            case VectorFamily::None: return;
            case VectorFamily::Loads: return load();
            case VectorFamily::Stores: return store();
            case VectorFamily::Predicates: return lanewise(1, instruction_.op == Psel ? Move : Bitwise);
            case VectorFamily::Arithmetic: return lanewise(width_, is_bitwise() ? Bitwise : Mix);
            case VectorFamily::Carries:
            case VectorFamily::Comparisons: return lanewise(width_, Mix);
            case VectorFamily::Compound:
            case VectorFamily::Conversions: return converts() ? convert() : lanewise(width_, Mix);
            case VectorFamily::Reductions: return instruction_.op == Vcpadd ? add_pairs() : reduce();
            case VectorFamily::Counting: return add_counting_flows(call_, any_mask_, flows_);
            case VectorFamily::Movement: return rearrange();
        }
    }

private:
    [[noreturn]] void throw_unknown() const {
        throw Fault(FaultKind::Unsupported, "the checks cannot follow bytes through " + describe(instruction_));
    }

    bool is_bitwise() const {
        const VectorOp op = instruction_.op;
        return op == Vand || op == Vor || op == Vxor || op == Vnot;
    }
    bool converts() const {
        const VectorOp op = instruction_.op;
        return op == Vcvt || op == Vexpdif || op == Vmulscvt;
    }
    bool is_upper() const { return Half{instruction_.variant} == Half::Upper; }

    // Lane i of the result comes from lane i of the operands that the table lists, or from `a` if that is given.
    void lanewise(uint32_t width, Flow::Kind kind) { lanewise(width, kind, packed(A, width)); }
    void lanewise(uint32_t width, Flow::Kind kind, Elements a) {
        lanewise(lanes_of(Result, row_.first_result, width), kind, a);
        if (row_.second_result != RegisterKind::None)
            lanewise(lanes_of(SecondResult, row_.second_result, width), kind, a);
    }
    void lanewise(Elements to, Flow::Kind kind, Elements a) {
        const uint32_t width = to.stride, lanes = kRegisterBytes / width;
        const Elements bits = mask_bits(width);
        const bool has_mask = row_.operands.mask != RegisterKind::None;
        const auto operand = [&](RegisterKind present, bool wanted, Elements from, Flow::Kind how) {
            if (present == RegisterKind::None) return;
            has_mask ? add_where(wanted, bits, to, from, lanes, how) : add(to, from, lanes, how);
        };
        if (!cancels(call_)) {
            operand(row_.operands.a, true, a, kind);
            operand(row_.operands.b, instruction_.op != Vsel && instruction_.op != Psel, packed(B, width), kind);
        }
        if (row_.accumulates || row_.operands.c == RegisterKind::Predicate)
            operand(row_.operands.c, true, lanes_of(C, row_.operands.c, width), kind);
        if (instruction_.merging) operand(row_.operands.c, false, packed(C, width), Move);
        if (has_mask) add(to, bits, lanes, Mix);
    }

    void convert() {
        const Type source = instruction_.source_type, type = instruction_.type;
        // Two 4-bit elements share a byte, so they are converted as one lane of 4 bytes.
        const uint32_t lane = is_nibble(source) || is_nibble(type) ? 4 : std::max(bytes_of(source), width_);
        const auto side = [&](Port port, Type own, Type other) -> Elements {
            if (bytes_of(own) >= bytes_of(other)) return packed(port, lane);
            return {port, instruction_.variant * bytes_of(own), bytes_of(own), lane};
        };
        const Elements to = side(Result, type, source), from = side(A, source, type);
        const Elements bits = mask_bits(lane, from.offset);
        add_where(true, bits, to, from, kRegisterBytes / lane, Mix);
        if (row_.operands.b != RegisterKind::None)
            add_where(true, bits, to, side(B, source, type), kRegisterBytes / lane, Mix);
        add(to, bits, kRegisterBytes / lane, Mix);
    }

    void add_pairs() {
        for (const uint32_t offset : {0U, width_}) {
            const Elements to = packed(Result, width_), bits = mask_bits(2 * width_, offset);
            add_where(true, bits, to, alternate(A, width_, offset), kHalf / width_, Mix);
            add(to, bits, kHalf / width_, Mix);
        }
    }

    void reduce() {
        const VectorOp op = instruction_.op;
        const uint32_t groups = op == Vcgadd || op == Vcgmax || op == Vcgmin ? kBlocks : 1;
        const uint32_t result = op == Vcmax || op == Vcmin ? 2 * width_ : width_;  // with the index
        const uint32_t lane = bytes_of(instruction_.source_type), bytes = kRegisterBytes / groups;
        for (uint32_t group = 0; group < groups; ++group) {
            const Elements to = repeated(Result, result, group * result), bits = mask_bits(lane, group * bytes);
            add_where(true, bits, to, packed(A, lane, group * bytes), bytes / lane, Mix);
            add(to, bits, bytes / lane, Mix);
        }
    }

    // The low bytes of an unsigned lane.
    uint32_t index_in(const Register* indices, uint32_t lane) const {
        uint32_t index = 0;
        std::memcpy(&index, indices->bytes + lane * width_, std::min<size_t>(width_, sizeof(index)));
        return index;
    }

    void permute() {
        const uint32_t lanes = kRegisterBytes / width_;
        flows_.steering |= bit_of(B);
        for (uint32_t lane = 0; lane < lanes; ++lane) {
            add_indexed(packed(Result, width_, lane * width_),
                        packed(A, width_, index_in(call_.b, lane) % lanes * width_));
        }
        // The lowest byte of an index is enough to name any lane.
        add(packed(Result, width_), {B, 0, 1, width_}, lanes, Mix);
    }

    void unpack(uint32_t narrow, bool extends_sign) {
        const Elements from = packed(A, narrow, is_upper() ? kHalf : 0);
        add(alternate(Result, narrow, 0), from, kHalf / narrow);
        if (extends_sign)
            add(alternate(Result, narrow, narrow), {A, from.offset + narrow - 1, 1, narrow}, kHalf / narrow, Mix);
    }

    void pack(uint32_t narrow) {
        add(packed(Result, narrow, is_upper() ? kHalf : 0), alternate(A, narrow, 0), kHalf / narrow);
    }

    void rearrange() {
        switch (instruction_.op) {
            case Vbr:
            case Vci:
            case Vdups:
            case Vmov:
            case Vsel: return lanewise(width_, Move);
            case Vdup: return lanewise(width_, Move, repeated(A, width_, is_upper() ? kRegisterBytes - width_ : 0));
            case Pintlv:
            case Vintlv:
            case Pdintlv:
            case Vdintlv:
                for (const uint32_t result : {0, 1}) {
                    for (const uint32_t operand : {0, 1}) {
                        const Port to = result == 0 ? Result : SecondResult, from = operand == 0 ? A : B;
                        if (instruction_.op == Pintlv || instruction_.op == Vintlv) {
                            add(alternate(to, width_, operand * width_), packed(from, width_, result * kHalf),
                                kHalf / width_);
                        } else {
                            add(packed(to, width_, operand * kHalf), alternate(from, width_, result * width_),
                                kHalf / width_);
                        }
                    }
                }
                return;
            case Ppack: return pack(1);
            case Vpack: return pack(width_);
            case Punpack: return unpack(1, false);
            case Vunpack: return unpack(width_ / 2, is_signed_integer(instruction_.source_type));
            case Vselr: return permute();
            default: throw_unknown();
        }
    }

    void load_distributed() {
        // Elements of UB go `pitch` apart, each `copies` times.
        const auto spread = [&](uint32_t element, uint32_t pitch, uint32_t copies) {
            const uint32_t count = kRegisterBytes / pitch;
            if (count == 1) return add(packed(Result, element), repeated(Ub, element, skew_), copies);
            for (uint32_t i = 0; i < copies; ++i)
                add({Result, i * element, element, pitch}, packed(Ub, element, skew_), count);
        };
        const auto every_other = [&](uint32_t element) {
            add(packed(Result, element), alternate(Ub, element, 0), kRegisterBytes / element);
            if (instruction_.op != VldsPair) return;
            add(packed(SecondResult, element), alternate(Ub, element, element), kRegisterBytes / element);
        };
        using enum LoadDistribution;
        switch (LoadDistribution{instruction_.variant}) {
            case Normal: return copy(Result, 0, Ub, 0, kRegisterBytes);
            case BroadcastB8: return spread(1, kRegisterBytes, kRegisterBytes);
            case BroadcastB16: return spread(2, kRegisterBytes, kRegisterBytes / 2);
            case BroadcastB32: return spread(4, kRegisterBytes, kRegisterBytes / 4);
            case Block: return spread(kBlockBytes, kRegisterBytes, kBlocks);
            case ElementToBlockB16: return spread(2, kBlockBytes, kBlockBytes / 2);
            case ElementToBlockB32: return spread(4, kBlockBytes, kBlockBytes / 4);
            case UpsampleB8: return spread(1, 2, 2);
            case UpsampleB16: return spread(2, 4, 2);
            case UnpackB8: return spread(1, 2, 1);
            case UnpackB16: return spread(2, 4, 1);
            case UnpackB32: return spread(4, 8, 1);
            case Unpack4B8: return spread(1, 4, 1);
            case DownsampleB8:
            case DeinterleaveB8: return every_other(1);
            case DownsampleB16:
            case DeinterleaveB16: return every_other(2);
            case DeinterleaveB32: return every_other(4);
            case DeinterleaveBlocks: return every_other(kBlockBytes);
        }
    }

    // The offset of a block of vsldb or vsstb. An inactive one may lie anywhere, so it stops at the end of UB.
    uint32_t block_offset(uint32_t block) const {
        return std::min<uint64_t>(address_of(call_, instruction_.scalar, block * kBlockBytes), call_.ub.size()) -
               flows_.base;
    }

    void load_blocks() {
        const uint32_t lanes = kBlockBytes / width_;
        flows_.steering |= bit_of(Mask);
        for (uint32_t block = 0; block < kBlocks; ++block) {
            const Elements bits = mask_bits(width_, block * kBlockBytes);
            uint32_t lane = 0;
            while (lane < lanes && !is_set(bits, lane)) ++lane;
            if (lane < lanes) copy(Result, bits.offset, Ub, block_offset(block), kBlockBytes);
            add(repeated(Result, kBlockBytes, bits.offset), bits, lanes, Mix);
        }
    }

    void load_unaligned() {
        copy(Result, 0, C, skew_, kBlockBytes - skew_);
        copy(Result, kBlockBytes - skew_, Ub, kBlockBytes, kRegisterBytes - kBlockBytes + skew_);
        const uint32_t next =
            (skew_ + std::min<uint64_t>(instruction_.scalar, kRegisterBytes)) / kBlockBytes * kBlockBytes;
        copy(SecondResult, 0, next == 0 ? C : Ub, next, room(next, kBlockBytes));
    }

    void gather() {
        const uint32_t element = bytes_of(instruction_.source_type), lanes = kRegisterBytes / width_;
        const Elements to{Result, 0, element, width_}, bits = mask_bits(width_);
        flows_.steering |= bit_of(A);
        for (uint32_t lane = 0; lane < lanes; ++lane) {
            if (!is_set(bits, lane)) continue;
            add_indexed(packed(Result, element, to.at(lane)),
                        packed(Ub, element, skew_ + index_in(call_.a, lane) * element));
        }
        add_where(true, bits, to, packed(A, width_), lanes, Mix);
        add(to, bits, lanes, Mix);
    }

    void load() {
        switch (instruction_.op) {
            case Vlds:
            case VldsPair: return load_distributed();
            case Vsldb: return load_blocks();
            case Vldas: return copy(Result, 0, Ub, 0, kBlockBytes);
            case Vldus: return load_unaligned();
            case Vgather2: return gather();
            default: throw_unknown();
        }
    }

    // The low `narrow` bytes of each lane of `bytes` bytes of a.
    void store_lanes(uint32_t lane, uint32_t narrow, uint32_t to = 0, uint32_t from = 0,
                     uint32_t bytes = kRegisterBytes) {
        const uint32_t lanes = room(to, bytes / lane * narrow) / narrow;
        add_where(true, mask_bits(lane, from), packed(Ub, narrow, to), {A, from, narrow, lane}, lanes, Move);
        add(packed(Ub, narrow, to), mask_bits(lane, from), lanes, Mix);
    }

    void store_distributed() {
        const auto interleave = [&](uint32_t element) {
            add(alternate(Ub, element, 0), packed(A, element), kRegisterBytes / element);
            add(alternate(Ub, element, element), packed(B, element), kRegisterBytes / element);
        };
        using enum StoreDistribution;
        switch (const StoreDistribution distribution{instruction_.variant}; distribution) {
            case NormalB8: return store_lanes(1, 1);
            case NormalB16: return store_lanes(2, 2);
            case NormalB32: return store_lanes(4, 4);
            case PackB16: return store_lanes(2, 1);
            case PackB32: return store_lanes(4, 2);
            case PackB64: return store_lanes(8, 4);
            case Pack4B32: return store_lanes(4, 1);
            case FirstB8:
            case FirstB16:
            case FirstB32: return copy(Ub, skew_, A, 0, extent_of(distribution).bytes);
            case InterleaveB8: return interleave(1);
            case InterleaveB16: return interleave(2);
            case InterleaveB32: return interleave(4);
        }
    }

    // Which bytes are pending follows from addresses and counts alone, so c does not steer.
    void store_pending() {
        uint32_t pending = 0;
        std::memcpy(&pending, call_.c->bytes + offsetof(AlignRegister, pending), sizeof(pending));
        for (uint32_t first = 0; first < skew_; ++first) {
            const uint32_t bytes = std::min<uint32_t>(std::countr_one(pending >> first), skew_ - first);
            copy(Ub, first, C, first, bytes);
            first += bytes;
        }
    }

    void store_unaligned() {
        const auto bytes = static_cast<uint32_t>(instruction_.scalar);
        const bool completes = skew_ + bytes >= kBlockBytes;
        const uint32_t start = completes ? 0 : skew_, end = (skew_ + bytes) % kBlockBytes, kept = end - start;
        if (completes) store_pending();
        copy(Ub, skew_, A, 0, bytes - kept);
        copy(Result, start, A, bytes - kept, kept);
        if (instruction_.c == kUnwritten) return;  // which is how a chain of stores starts
        copy(Result, 0, C, 0, start);
        copy(Result, end, C, end, kBlockBytes - end);
    }

    void store() {
        switch (instruction_.op) {
            case Vsts:
            case VstsPair: return store_distributed();
            case Vsstb:
                for (uint32_t block = 0; block < kBlocks; ++block) {
                    store_lanes(width_, width_, block_offset(block), block * kBlockBytes, kBlockBytes);
                }
                return;
            case Vstus: return store_unaligned();
            case Vstas: return store_pending();
            case ScalarStore: return copy(Ub, skew_, Nothing, 0, width_);
            default: throw_unknown();
        }
    }

    const VectorInstruction& instruction_ = *call_.instruction;
    const VectorOpInfo& row_ = info(instruction_.op);
    const uint32_t width_ = bytes_of(instruction_.type);
    const uint32_t skew_ = instruction_.address % kBlockBytes;
};

}  // namespace

void find_flows(const Call& call, MaskValue mask, Flows& flows) {
    Finder(call, mask == MaskValue::Any && info(call.instruction->op).op_class == VectorClass::Compute, flows).find();
}

}  // namespace davsim::isa
