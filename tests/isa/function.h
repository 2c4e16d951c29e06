// Builds and runs small vector functions. Every run takes place on each Highway target, which must all agree.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <vector>

#include "davsim/encoding.h"
#include "isa/base/ctrl.h"
#include "isa/base/fault.h"

namespace davsim::isa::test {

using Bytes = std::vector<uint8_t>;
using Codes = std::vector<uint32_t>;

constexpr Ctrl ctrl_with(int bit) { return {Ctrl::kReset | uint64_t{1} << bit}; }
inline constexpr Ctrl kOverflowing = ctrl_with(Ctrl::kFloatsOverflow);

template <class Enum>
constexpr uint8_t variant(Enum value) {
    return static_cast<uint8_t>(value);
}

// The elements of one register, or `count` of them, from their index.
template <class T, class Element>
std::vector<T> lanes(Element element, size_t count = kRegisterBytes / sizeof(T)) {
    std::vector<T> values(count);
    for (size_t i = 0; i < count; ++i) values[i] = static_cast<T>(element(i));
    return values;
}

// A register that starts with these elements and goes on with zeros.
template <class T>
std::vector<T> padded(std::vector<T> values) {
    values.resize(kRegisterBytes / sizeof(T));
    return values;
}

template <class To, class From>
std::vector<To> viewed_as(const std::vector<From>& values) {
    std::vector<To> view(values.size() * sizeof(From) / sizeof(To));
    std::memcpy(view.data(), values.data(), view.size() * sizeof(To));
    return view;
}

class Function {
public:
    // The first kFreeBytes of UB are the test's own. Constants and results are kept above them.
    static constexpr size_t kFreeBytes = 4096;

    std::vector<VectorInstruction> code;
    Bytes ub = Bytes(kFreeBytes);
    Ctrl ctrl;

    Value add(const VectorInstruction& instruction);

    template <class T>
    Value constant(const std::vector<T>& values) {
        return load(viewed_as<uint8_t>(padded(values)));
    }
    Value all();
    Value first(Type type, uint64_t count);
    Value predicate(const Bytes& bits);

    // These return UB, a register or a predicate's bits after a run, and leave `ub` as it was.
    Bytes run() const;
    template <class T>
    std::vector<T> read(Value value) {
        const size_t address = save(value);
        const Bytes after = run();
        return viewed_as<T>(Bytes(after.data() + address, after.data() + address + kRegisterBytes));
    }
    Bytes read_predicate(Value value);

    // What the function throws, both as a program and when interpreted.
    std::optional<Fault> fault() const;

    // Adds a store of a register to a new place, and returns its address.
    size_t save(Value value);

private:
    Value load(const Bytes& bytes);
};

// No byte of its UB is zero.
Function with_random_ub();

// Applies an element-wise instruction to any number of elements, given as raw codes, with every lane active.
Codes apply(VectorInstruction instruction, const Codes& a, const Codes& b = {}, Ctrl ctrl = {});

// Compares long lists, and reports the first difference with its input.
void check_equal(const Codes& actual, const Codes& expected, const Codes& inputs);

}  // namespace davsim::isa::test
