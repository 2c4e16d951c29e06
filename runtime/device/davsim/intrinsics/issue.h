// How intrinsics put instructions together and hand them over.
#pragma once

#include <davsim/calls.h>
#include <davsim/language/options.h>
#include <davsim/language/types.h>
#include <davsim/operands.h>

namespace davsim {

template <typename Operands, size_t... Word>
DAVSIM_INTRINSIC uint64_t issue_words(isa::ScalarOp op, const Operands& operands, std::index_sequence<Word...>) {
    uint64_t words[sizeof...(Word)];
    __builtin_memcpy(words, &operands, sizeof words);
    return davsim_issue(nullptr, op, sizeof...(Word), words[Word]...);
}

// `operands` is the instruction's struct in operands.h, which is gone by the time that scalar work is counted.
template <typename Operands>
DAVSIM_INTRINSIC uint64_t issue(isa::ScalarOp op, const Operands& operands) {
    return issue_words(op, operands, std::make_index_sequence<isa::kWordsIn<Operands>>());
}

DAVSIM_INTRINSIC uint64_t issue(isa::ScalarOp op) { return davsim_issue(nullptr, op, 0); }

DAVSIM_INTRINSIC uint64_t hinted(const __gm__ void* address, uint8_t l2_hint) {
    return (uint64_t)address | uint64_t{l2_hint} << 60;
}

using Special = isa::SpecialRegister;

DAVSIM_INTRINSIC int64_t read(Special name) {
    return static_cast<int64_t>(issue(isa::ScalarOp::ReadRegister, isa::ReadRegisterOperands{.name = (uint64_t)name}));
}
DAVSIM_INTRINSIC void write(Special name, uint64_t bits) {
    issue(isa::ScalarOp::WriteRegister, isa::WriteRegisterOperands{.name = (uint64_t)name, .value = bits});
}

template <typename T>
DAVSIM_INTRINSIC auto raw_bits(T value) {
    using Narrow = std::conditional_t<sizeof(T) == 1, uint8_t, uint16_t>;
    using Wide = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
    return __builtin_bit_cast(std::conditional_t<sizeof(T) <= 2, Narrow, Wide>, value);
}

template <typename T>
DAVSIM_INTRINSIC uint64_t bits_of(T value) {
    return raw_bits(value);
}

// Clang has no direct conversion between the two 16-bit floats.
template <typename To, typename From>
DAVSIM_INTRINSIC To converted(From value) {
    if constexpr ((std::is_same_v<From, half> && std::is_same_v<To, bfloat16_t>) ||
                  (std::is_same_v<From, bfloat16_t> && std::is_same_v<To, half>)) {
        return static_cast<To>(static_cast<float>(value));
    } else {
        return static_cast<To>(value);
    }
}

template <typename R>
DAVSIM_INTRINSIC isa::Value& value_of(R& reg) {
    return static_cast<RegisterOf<R>&>(reg).value;
}

template <typename R>
DAVSIM_INTRINSIC isa::Value operand(R& reg) {
    const RegisterOf<R>& plain = reg;
    return plain.value;
}

// Builds one vector instruction, field by field.
class Vector {
public:
    DAVSIM_INTRINSIC Vector(isa::VectorOp op, isa::Type type) {
        instruction_.op = op;
        instruction_.type = type;
    }

    DAVSIM_INTRINSIC Vector& from(isa::Type type) { return set(instruction_.source_type, type); }
    DAVSIM_INTRINSIC Vector& a(isa::Value value) { return set(instruction_.a, value); }
    DAVSIM_INTRINSIC Vector& b(isa::Value value) { return set(instruction_.b, value); }
    DAVSIM_INTRINSIC Vector& c(isa::Value value) { return set(instruction_.c, value); }
    DAVSIM_INTRINSIC Vector& mask(vector_bool predicate) { return set(instruction_.mask, predicate.value); }
    DAVSIM_INTRINSIC Vector& scalar(uint64_t bits) { return set(instruction_.scalar, bits); }
    DAVSIM_INTRINSIC Vector& address(uint64_t offset) { return set(instruction_.address, offset); }

    template <typename Choice>
    DAVSIM_INTRINSIC Vector& variant(Choice choice) {
        return set(instruction_.variant, choice);
    }

    template <typename... Options>
    DAVSIM_INTRINSIC Vector& rounding(Options...) {
        constexpr int kRounding = chosen<ROUND, Options...>(static_cast<int>(isa::Rounding::Default));
        constexpr int kSaturation = chosen<RoundingSaturation, Options...>(static_cast<int>(isa::Saturation::Default));
        return set(instruction_.rounding, kRounding).set(instruction_.saturation, kSaturation);
    }

    DAVSIM_INTRINSIC isa::Value issue() const {
        uint64_t words[5];
        __builtin_memcpy(words, &instruction_, sizeof words);
        return davsim_vector(nullptr, words[0], words[1], words[2], words[3], words[4]);
    }

    DAVSIM_INTRINSIC vector_bool issue_predicate() const {
        vector_bool result;
        result.value = issue();
        return result;
    }

    // Issues it with its result in `destination`, which MODE_MERGING among the options also reads.
    template <typename... Options>
    DAVSIM_INTRINSIC void into(isa::Value& destination, Options...) {
        if constexpr (kMerges<Options...>) set(instruction_.merging, true).c(destination);
        destination = issue();
    }

    DAVSIM_INTRINSIC void into_pair(isa::Value& first, isa::Value& second) const {
        const isa::Value result = issue();
        first = result;
        second = result + 1;
    }

private:
    template <typename Field, typename T>
    DAVSIM_INTRINSIC Vector& set(Field& field, T value) {
        field = static_cast<Field>(value);
        return *this;
    }

    isa::VectorInstruction instruction_;
};

struct VectorScope {
    DAVSIM_INTRINSIC VectorScope() { davsim_vector_begin(nullptr); }
    DAVSIM_INTRINSIC ~VectorScope() { davsim_vector_end(nullptr); }
};

}  // namespace davsim

// The `if` gives the variable the lifetime of the block that follows.
#define __VEC_SCOPE__                                      \
    if (const ::davsim::VectorScope davsim_scope; false) { \
    } else
