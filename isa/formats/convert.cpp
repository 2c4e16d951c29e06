// Single conversions run the vector code on the baseline target, so that each format is defined once.
#include "isa/formats/convert.h"

#include <string>

#include "isa/base/fault.h"
#include "isa/formats/convert-inl.h"

HWY_BEFORE_NAMESPACE();
namespace davsim::isa {
namespace {

using namespace HWY_NAMESPACE;

template <class Action>
auto for_float(Type type, Action action) {
    using enum Type;
    switch (type) {
        case F32: return action.template operator()<F32>();
        case F16: return action.template operator()<F16>();
        case BF16: return action.template operator()<BF16>();
        case E4M3: return action.template operator()<E4M3>();
        case E5M2: return action.template operator()<E5M2>();
        case E8M0: return action.template operator()<E8M0>();
        case HiF8: return action.template operator()<HiF8>();
        case E2M1: return action.template operator()<E2M1>();
        case E1M2: return action.template operator()<E1M2>();
        default: throw Fault(FaultKind::Unsupported, std::string(name_of(type)) + " is not a floating-point format");
    }
}

}  // namespace

float decode(Type type, uint32_t code) {
    return for_float(type, [code]<Type kType>()
                               HWY_ATTR { return GetLane(widen<kType>(word(code & ~0U >> (32 - bits_of(kType))))); });
}

uint32_t encode(Type type, float value, Rounding rounding, bool saturate, bool fp8_keeps_nan, bool from_f16) {
    const Narrowing how{rounding_or_default(rounding, type), saturate, fp8_keeps_nan, from_f16};
    const bool exists = type == Type::HiF8 ? how.rounding == Rounding::NearestAway || how.rounding == Rounding::Hybrid
                                           : how.rounding < Rounding::Hybrid;
    if (!exists) throw Fault(FaultKind::Unsupported, std::string(name_of(type)) + " has no such rounding mode");
    return for_float(type, [&]<Type kType>() HWY_ATTR { return GetLane(narrow<kType>(real(value), how)); });
}

}  // namespace davsim::isa
HWY_AFTER_NAMESPACE();
