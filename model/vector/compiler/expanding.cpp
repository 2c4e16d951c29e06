// The vendor's sequence for 32 bits is unpublished. This is the usual one, and its library does the same for 64 bits:
// a reciprocal in f32, a step of Newton's method, and two corrections. Only timing sees it, so constants are left out.
#include "model/vector/compiler/expanding.h"

#include <algorithm>

namespace davsim::model {
namespace {

using isa::kUnwritten;
using isa::Type;
using isa::Value;
using isa::VectorInstruction;
using enum isa::VectorOp;

bool is_expanded(const VectorInstruction& instruction) {
    return (instruction.op == Vdiv || instruction.op == Vmod) &&
           (instruction.type == Type::S32 || instruction.type == Type::U32);
}

class Division {
public:
    // The instruction's operands are values of the listing.
    Division(const VectorInstruction& instruction, Origin origin, Listing& listing)
        : whole_(instruction), origin_(origin), listing_(listing) {}

    Value append() {
        const Value a = whole_.a, b = whole_.b;
        Value result = whole_.type == Type::S32 ? signed_quotient(a, b) : quotient(a, b);
        if (whole_.op == Vmod) result = remainder(a, b, result);
        const Value all_ones = add({.op = Vbr, .type = Type::U32});
        result = select(step(Vcmps, b), all_ones, result);
        return whole_.merging ? select(whole_.mask, result, whole_.c) : result;
    }

private:
    Value add(const VectorInstruction& instruction) { return listing_.append(instruction, origin_); }

    Value step(isa::VectorOp op, Value a, Value b = kUnwritten, Type type = Type::S32) {
        return add({.op = op, .type = type, .a = a, .b = b, .mask = whole_.mask});
    }
    Value convert(Value value, Type from, Type to) {
        return add({.op = Vcvt, .type = to, .source_type = from, .a = value, .mask = whole_.mask});
    }
    Value select(Value condition, Value yes, Value no) {
        return add({.op = Vsel, .type = Type::U32, .a = yes, .b = no, .mask = condition});
    }
    Value high_product(Value a, Value b) { return step(Vmull, a, b) + 1; }

    // The chip converts no u32, so each half of the lanes goes by way of s64.
    Value convert_unsigned(Value value, Type from, Type to) {
        const Value halves = add({.op = Vintlv, .type = Type::U32, .a = value, .b = value});
        const Value low = convert(halves, from, to), high = convert(halves + 1, from, to);
        return add({.op = Vdintlv, .type = Type::U32, .a = low, .b = high});
    }

    Value reciprocal(Value b) {
        const Value one = add({.op = Vbr, .type = Type::F32});
        const Value divisor =
            whole_.type == Type::S32 ? convert(b, Type::S32, Type::F32) : convert_unsigned(b, Type::S64, Type::F32);
        const Value real = step(Vdiv, one, divisor, Type::F32);
        const Value rough = convert_unsigned(step(Vadds, real), Type::F32, Type::S64);
        const Value error = step(Vmul, step(Vneg, b), rough);
        return step(Vadd, rough, high_product(rough, error));
    }

    Value quotient(Value a, Value b) {
        const Value estimate = high_product(a, reciprocal(b));
        const Value rest = step(Vsub, a, step(Vmul, estimate, b));
        const Value too_small = step(Vcmp, rest, b);
        const Value better = select(too_small, step(Vadds, estimate), estimate);
        const Value still_too_small = step(Vcmp, select(too_small, step(Vsub, rest, b), rest), b);
        return select(still_too_small, step(Vadds, better), better);
    }

    Value signed_quotient(Value a, Value b) {
        const Value dividend = step(Vabs, a);
        const Value size = quotient(dividend, step(Vabs, b));
        const Value negative = step(Vcmps, step(Vxor, a, b));
        return select(negative, step(Vneg, size), size);
    }

    // With the divisor's sign.
    Value remainder(Value a, Value b, Value times) {
        const Value rest = step(Vsub, a, step(Vmul, times, b));
        if (whole_.type == Type::U32) return rest;
        const Value wrong_sign = step(Vcmps, step(Vxor, rest, b));
        return select(wrong_sign, step(Vadd, rest, b), rest);
    }

    VectorInstruction whole_;
    Origin origin_;
    Listing& listing_;
};

}  // namespace

std::optional<Listing> with_divisions_expanded(VectorCode code) {
    if (std::ranges::none_of(code, is_expanded)) return std::nullopt;
    Listing listing;
    std::vector<Value> results(code.size());
    for (uint32_t at = 0; at < code.size(); ++at) {
        VectorInstruction instruction = code[at];
        for (const auto field : kOperandFields) {
            Value& value = instruction.*field;
            if (value != kUnwritten) value = results[isa::producer_of(value)] + value % 2;
        }
        results[at] = is_expanded(instruction) ? Division(instruction, {at}, listing).append()
                                               : listing.append(instruction, {at});
    }
    return listing;
}

}  // namespace davsim::model
