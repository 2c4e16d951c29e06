#include "isa/moves/atomic.h"

#include <bit>
#include <cmath>
#include <cstring>

#include "isa/formats/convert.h"
#include "isa/formats/float_environment.h"
#include "isa/formats/types.h"

namespace davsim::isa {
namespace {

using enum AtomicUpdate::Kind;

template <class Element, class Combine>
void update(const std::byte* from, std::byte* to, uint64_t bytes, Combine combine) {
    for (uint64_t at = 0; at < bytes; at += sizeof(Element)) {
        Element held{}, stored{};
        std::memcpy(&held, to + at, sizeof held);
        std::memcpy(&stored, from + at, sizeof stored);
        held = static_cast<Element>(combine(held, stored));
        std::memcpy(to + at, &held, sizeof held);
    }
}

template <class Integer>
void update_integers(AtomicUpdate::Kind kind, const std::byte* from, std::byte* to, uint64_t bytes) {
    update<Integer>(from, to, bytes, [kind](int64_t a, int64_t b) {
        if (kind == Add) return a + b;
        return kind == Max ? std::max(a, b) : std::min(a, b);
    });
}

// As in vector arithmetic, NaN wins, has no payload, and -0 is less than +0.
float combined(AtomicUpdate::Kind kind, float a, float b) {
    constexpr auto kNan = std::bit_cast<float>(0x7FFFFFFF);
    if (kind == Add) return std::isnan(a + b) ? kNan : a + b;
    if (std::isunordered(a, b)) return kNan;
    const bool a_is_less = a == b ? std::signbit(a) : a < b;
    return a_is_less == (kind == Min) ? a : b;
}

}  // namespace

std::optional<AtomicUpdate> AtomicUpdate::chosen_by(Ctrl ctrl, const Operands& operands) {
    using enum Type;
    constexpr std::array kTypes = {None, F32, F16, S16, S32, S8, BF16};
    if (!ctrl.atomic_stores()) return std::nullopt;
    const uint64_t type = bit_field(ctrl.bits, 6, 3), kind = bit_field(ctrl.bits, 9, 2);
    operands.at_most(type, kTypes.size() - 1, "atomic type, in CTRL[8:6],");
    operands.at_most(kind, static_cast<uint64_t>(Min), "atomic operation, in CTRL[10:9],");
    return AtomicUpdate{kTypes[type], static_cast<Kind>(kind)};
}

void AtomicUpdate::check(const Region& region, const Operands& operands) const {
    const uint64_t size = bytes_of(type);
    operands.multiple_of(region.bytes, size, "length in bytes, as an atomic store,");
    operands.aligned(region.address, size, "GM address, as an atomic store,");
    for (const Region::Repeat& repeat : region.repeats) {
        if (repeat.count > 1) operands.aligned(repeat.stride, size, "GM stride, as an atomic store,");
    }
}

void AtomicUpdate::apply(const std::byte* from, std::byte* to, uint64_t bytes) const {
    const DefaultFloatEnvironment environment;
    switch (type) {
        case Type::S8: return update_integers<int8_t>(kind, from, to, bytes);
        case Type::S16: return update_integers<int16_t>(kind, from, to, bytes);
        case Type::S32: return update_integers<int32_t>(kind, from, to, bytes);
        case Type::F32: return update<float>(from, to, bytes, [&](float a, float b) { return combined(kind, a, b); });
        default:
            return update<uint16_t>(from, to, bytes, [&](uint16_t a, uint16_t b) {
                return encode(type, combined(kind, decode(type, a), decode(type, b)));
            });
    }
}

}  // namespace davsim::isa
