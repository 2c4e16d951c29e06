#include "isa/threads/operations.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <optional>

#include "isa/base/fault.h"
#include "isa/formats/convert.h"
#include "isa/formats/types.h"

namespace davsim::isa {
namespace {

uint64_t mask_of(Type type) { return ~uint64_t{0} >> (64 - bits_of(type)); }

float float_of(Type type, uint64_t bits) {
    return type == Type::F32 ? std::bit_cast<float>(static_cast<uint32_t>(bits)) : decode(type, bits);
}

// As in vector arithmetic, NaN has no payload.
uint64_t bits_for(Type type, float value) {
    if (type != Type::F32) return encode(type, value);
    return std::isnan(value) ? 0x7FFFFFFF : std::bit_cast<uint32_t>(value);
}

// Max and Min are fmaxf and fminf, to which NaN loses and -0 is less than +0 (inferred).
uint64_t combine_floats(AtomicOp op, Type type, uint64_t held, uint64_t value) {
    const float a = float_of(type, held), b = float_of(type, value);
    switch (op) {
        case AtomicOp::Add: return bits_for(type, a + b);
        case AtomicOp::Subtract: return bits_for(type, a - b);
        case AtomicOp::Max:
        case AtomicOp::Min: {
            if (std::isunordered(a, b)) return std::isnan(b) ? held : value;
            const bool a_is_less = a == b ? std::signbit(a) : a < b;
            return a_is_less == (op == AtomicOp::Min) ? held : value;
        }
        default:
            throw Fault(FaultKind::IllegalInstruction,
                        fmt::format("this atomic operation needs integers, not {}", name_of(type)));
    }
}

uint64_t combine(AtomicOp op, Type type, uint64_t held, uint64_t value) {
    if (is_float(type)) return combine_floats(op, type, held, value);
    const uint64_t sign = is_signed_integer(type) ? mask_of(type) / 2 + 1 : 0;
    const bool held_is_less = (held ^ sign) < (value ^ sign);
    switch (op) {
        case AtomicOp::Add: return (held + value) & mask_of(type);
        case AtomicOp::Subtract: return (held - value) & mask_of(type);
        case AtomicOp::Max: return held_is_less ? value : held;
        case AtomicOp::Min: return held_is_less ? held : value;
        case AtomicOp::Increment: return held >= value ? 0 : held + 1;
        case AtomicOp::Decrement: return held == 0 || held > value ? value : held - 1;
        case AtomicOp::And: return held & value;
        case AtomicOp::Or: return held | value;
        case AtomicOp::Xor: return held ^ value;
        default: throw Fault(FaultKind::Unsupported, fmt::format("davsim lacks atomic operation {}", int(op)));
    }
}

// The manual says that a sum is a tree, and pairs neighbours in its example.
uint64_t reduce(AtomicOp op, Type type, uint32_t active, const std::array<LaneOperands, kWarpLanes>& lanes) {
    if (bytes_of(type) == 0) throw Fault(FaultKind::IllegalInstruction, "a warp's reduction needs a type");
    std::array<std::optional<uint64_t>, kWarpLanes> partial;
    for (uint32_t lane = 0; lane < kWarpLanes; ++lane) {
        if ((active >> lane & 1) != 0) partial[lane] = lanes[lane].value & mask_of(type);
    }
    for (uint32_t distance = 1; distance < kWarpLanes; distance *= 2) {
        for (uint32_t lane = 0; lane < kWarpLanes; lane += 2 * distance) {
            const std::optional<uint64_t> other = partial[lane + distance];
            if (other) partial[lane] = partial[lane] ? combine(op, type, *partial[lane], *other) : other;
        }
    }
    return *partial[0];
}

// The lanes form groups of `width`. One that would read beyond its group keeps its own value.
uint32_t source_of(WarpOp op, uint32_t lane, LaneOperands own) {
    if (!std::has_single_bit(own.width) || own.width > kWarpLanes) {
        throw Fault(FaultKind::IllegalInstruction,
                    fmt::format("a shuffle's width must be a power of two up to {}, not {}", kWarpLanes,
                                static_cast<int32_t>(own.width)));
    }
    const uint32_t place = lane % own.width, first = lane - place;
    switch (op) {
        case WarpOp::Shuffle: return first + own.operand % own.width;
        case WarpOp::ShuffleUp: return own.operand <= place ? lane - own.operand : lane;
        case WarpOp::ShuffleDown: return own.operand < own.width - place ? lane + own.operand : lane;
        default: return (lane ^ own.operand) < first + own.width ? lane ^ own.operand : lane;
    }
}

uint64_t common_result(WarpOp op, Type type, uint32_t active, const std::array<LaneOperands, kWarpLanes>& lanes) {
    uint32_t votes = 0;
    for (uint32_t lane = 0; lane < kWarpLanes; ++lane) votes |= uint32_t{lanes[lane].value != 0} << lane & active;
    switch (op) {
        case WarpOp::ActiveMask: return active;
        case WarpOp::All: return votes == active;
        case WarpOp::Any: return votes != 0;
        case WarpOp::Ballot: return votes;
        case WarpOp::ReduceAdd: return reduce(AtomicOp::Add, type, active, lanes);
        case WarpOp::ReduceMax: return reduce(AtomicOp::Max, type, active, lanes);
        case WarpOp::ReduceMin: return reduce(AtomicOp::Min, type, active, lanes);
        default: throw Fault(FaultKind::Unsupported, fmt::format("davsim lacks warp operation {}", int(op)));
    }
}

}  // namespace

uint64_t atomic_result(AtomicOp op, Type type, uint32_t count, uint64_t held, uint64_t value, uint64_t compared) {
    const uint32_t bits = bits_of(type);
    const uint64_t whole = ~uint64_t{0} >> (64 - count * bits), element = mask_of(type);
    if (op == AtomicOp::Exchange) return value & whole;
    if (op == AtomicOp::CompareSwap) return held == (compared & whole) ? value & whole : held;
    uint64_t result = 0;
    for (uint32_t shift = 0; shift < count * bits; shift += bits)
        result |= combine(op, type, held >> shift & element, value >> shift & element) << shift;
    return result;
}

std::array<uint64_t, kWarpLanes> warp_results(WarpOp op, Type type, uint32_t active,
                                              const std::array<LaneOperands, kWarpLanes>& lanes) {
    std::array<uint64_t, kWarpLanes> results{};
    if (op < WarpOp::Shuffle || op > WarpOp::ShuffleXor) {
        results.fill(common_result(op, type, active, lanes));
        return results;
    }
    for (uint32_t lane = 0; lane < kWarpLanes; ++lane) {
        if ((active >> lane & 1) == 0) continue;
        const uint32_t source = source_of(op, lane, lanes[lane]);
        results[lane] = (active >> source & 1) != 0 ? lanes[source].value : ~uint64_t{0};
    }
    return results;
}

}  // namespace davsim::isa
