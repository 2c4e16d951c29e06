// Instructions that fill registers or move their lanes about. Predicates are moved like bytes.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "isa/vector/semantics/movement.cpp"
#include <hwy/foreach_target.h>

#include "isa/formats/convert-inl.h"
#include "isa/vector/semantics/shuffles-inl.h"

HWY_BEFORE_NAMESPACE();
namespace davsim::isa::HWY_NAMESPACE {
namespace {

bool is_upper(const Call& call) { return Half{call.instruction->variant} == Half::Upper; }

template <class T>
void broadcast(const Call& call) {
    fill(call.result, static_cast<T>(call.instruction->scalar));
}

template <class T>
HWY_INLINE void fill_masked(const Call& given, T value) {
    const Call call = given;
    for (size_t i = 0; i < kLanes<T>; i += stride<T>()) store_masked<T>(splat<T>(value), call, i);
}

template <class T>
void duplicate_scalar(const Call& call) {
    fill_masked(call, static_cast<T>(call.instruction->scalar));
}

template <class T>
void duplicate_lane(const Call& call) {
    fill_masked(call, call.a->as<T>()[is_upper(call) ? kLanes<T> - 1 : 0]);
}

template <class T, const Register* Call::* kOtherwise>
void select(const Call& given) {
    const Call call = given;
    for (size_t i = 0; i < kLanes<T>; i += stride<T>()) {
        store<T>(IfThenElse(active<T>(call.mask, i), load<T>(call.a, i), load<T>(call.*kOtherwise, i)), call.result, i);
    }
}

// A decreasing sequence is the increasing one reversed: it ends at the scalar.
template <Type kType>
void sequence(const Call& call) {
    using T = Unsigned<bytes_of(kType)>;
    const auto start = static_cast<T>(call.instruction->scalar);
    const uint32_t reversal = Direction{call.instruction->variant} == Direction::Decreasing ? kLanes<T> - 1 : 0;
    alignas(Register) uint32_t codes[kLanes<T>];
    for (size_t i = 0; i < kLanes<T>; i += stride<uint32_t>()) {
        const Words steps = Xor(Iota(Tag<uint32_t>(), i), word(reversal));
        if constexpr (is_float(kType)) {
            const Floats value = Add(widen<kType>(word(start)), ConvertTo(Tag<float>(), as<int32_t>(steps)));
            Store(narrow<kType>(value, {.saturate = call.ctrl.half_arithmetic_saturates()}), Tag<uint32_t>(),
                  codes + i);
        } else {
            Store(Add(word(start), steps), Tag<uint32_t>(), codes + i);
        }
    }
    for (size_t i = 0; i < kLanes<T>; ++i) call.result->as<T>()[i] = codes[i];
}

template <class T>
void interleave_registers(const Call& call) {
    constexpr size_t kHalf = kLanes<T> / 2;
    interleave(call.a->as<T>(), call.b->as<T>(), call.result->as<T>(), kHalf);
    interleave(call.a->as<T>() + kHalf, call.b->as<T>() + kHalf, call.second_result->as<T>(), kHalf);
}

template <class T>
void deinterleave_registers(const Call& call) {
    constexpr size_t kHalf = kLanes<T> / 2;
    deinterleave(call.a->as<T>(), call.result->as<T>(), call.second_result->as<T>(), kHalf);
    deinterleave(call.b->as<T>(), call.result->as<T>() + kHalf, call.second_result->as<T>() + kHalf, kHalf);
}

// The other half becomes zero.
template <class Narrow>
void pack_half(const Call& call) {
    using Wide = hwy::MakeWide<Narrow>;
    fill<Narrow>(call.result, 0);
    pack<Wide>(call.a, call.result->as<Narrow>() + (is_upper(call) ? kLanes<Wide> : 0));
}

template <class Narrow>
void unpack_half(const Call& call) {
    using Wide = hwy::MakeWide<Narrow>;
    unpack<Narrow, Wide>(call.a->as<Narrow>() + (is_upper(call) ? kLanes<Wide> : 0), call.result);
}

// Indices wrap at the number of lanes.
template <class T>
void permute(const Call& given) {
    const Call call = given;
#if HWY_TARGET != HWY_SCALAR
    if constexpr (sizeof(T) == 1) {
        // Hosts look bytes up in tables of 16, so try each such part of the register.
        for (size_t i = 0; i < kLanes<T>; i += stride<T>()) {
            const VecOf<T> index = load<T>(call.b, i), part = ShiftRight<4>(index), within = And(index, splat<T>(15));
            VecOf<T> found = splat<T>(0);
            for (uint8_t candidate = 0; candidate < 16; ++candidate) {
                const VecOf<T> table = LoadDup128(Tag<T>(), call.a->as<T>() + 16 * candidate);
                found = IfThenElse(Eq(part, splat<T>(candidate)), TableLookupBytes(table, within), found);
            }
            store<T>(found, call.result, i);
        }
        return;
    }
#endif
    for (size_t i = 0; i < kLanes<T>; ++i) call.result->as<T>()[i] = call.a->as<T>()[call.b->as<T>()[i] % kLanes<T>];
}

bool is_twice_as_wide(Type wide, Type narrow) {
    return is_integer(wide) && is_integer(narrow) && bytes_of(wide) == 2 * bytes_of(narrow);
}

Semantics choose(const VectorInstruction& instruction) {
    using enum VectorOp;
    using enum Type;
    const Type type = instruction.type, from = instruction.source_type;
    if (instruction.variant > 1) return nullptr;
    switch (instruction.op) {
        case Vbr: return for_width(type, []<class T> { return &broadcast<T>; });
        case Vdups: return for_width(type, []<class T> { return &duplicate_scalar<T>; });
        case Vdup: return for_width(type, []<class T> { return &duplicate_lane<T>; });
        case Vmov: return for_width(type, []<class T> { return &select<T, &Call::c>; });
        case Vsel: return for_width(type, []<class T> { return &select<T, &Call::b>; });
        case Vci: return for_type(Types<S8, S16, S32, F16, F32>(), type, []<Type kType> { return &sequence<kType>; });
        case Pintlv:
        case Vintlv: return for_width<4>(type, []<class T> { return &interleave_registers<T>; });
        case Pdintlv:
        case Vdintlv: return for_width<4>(type, []<class T> { return &deinterleave_registers<T>; });
        case Ppack: return pack_half<uint8_t>;
        case Punpack: return unpack_half<uint8_t>;
        case Vpack:
            if (!is_twice_as_wide(from, type)) return nullptr;
            return for_width<4>(type, []<class T> { return &pack_half<T>; });
        case Vunpack:
            if (!is_twice_as_wide(type, from)) return nullptr;
            return for_type(Integers(), from, []<Type kType> { return &unpack_half<Lane<kType>>; });
        case Vselr: return for_width<4>(type, []<class T> { return &permute<T>; });
        default: return nullptr;
    }
}

}  // namespace
}  // namespace davsim::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace davsim::isa {
HWY_EXPORT(choose);
Semantics movement_semantics(const VectorInstruction& instruction) { return HWY_DYNAMIC_DISPATCH(choose)(instruction); }
}  // namespace davsim::isa
#endif
