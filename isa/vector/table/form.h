// The form of a vector instruction: which one it is, with its types and options, but without its operands.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "davsim/encoding.h"

namespace davsim::isa {

inline uint64_t form_of(const VectorInstruction& instruction) {
    uint64_t form = 0;
    static_assert(offsetof(VectorInstruction, a) == sizeof form);
    std::memcpy(&form, &instruction, sizeof form);
    return form;
}

// What has lately been worked out for some forms. Even a long recording has few, so most instructions need one look-up.
template <typename Value>
class ByForm {
public:
    // Null if there is none, or if another has taken its place.
    const Value* find(uint64_t form) const {
        const Entry& entry = entries_[place_of(form)];
        return entry.form == form ? &entry.value : nullptr;
    }

    const Value& keep(uint64_t form, const Value& value) { return (entries_[place_of(form)] = {form, value}).value; }

    // `make(instruction)` must look at the form alone.
    template <typename Make>
    const Value& of(const VectorInstruction& instruction, Make make) {
        const Value* known = find(form_of(instruction));
        return known != nullptr ? *known : keep(form_of(instruction), make(instruction));
    }

private:
    static constexpr int kBits = 7;

    struct Entry {
        uint64_t form = UINT64_MAX;  // no instruction's, since `merging` is 0 or 1
        Value value{};
    };

    static size_t place_of(uint64_t form) { return form * 0x9E3779B97F4A7C15 >> (64 - kBits); }

    std::array<Entry, 1 << kBits> entries_;
};

}  // namespace davsim::isa
