// Runs the tests' vector functions on every Highway target and through the interpreter.
#include "tests/isa/function.h"

#include <hwy/targets.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <random>

#include "isa/formats/types.h"
#include "isa/vector/program.h"

namespace davsim::isa::test {
namespace {

class OnlyTarget {
public:
    explicit OnlyTarget(int64_t target) { hwy::SetSupportedTargetsForTest(target); }
    ~OnlyTarget() { hwy::SetSupportedTargetsForTest(0); }
};

Bytes run_whole(const Function& function) {
    static RegisterFile file;  // shared, so that a result that depends on stale registers shows
    Bytes ub = function.ub;
    VectorProgram(function.code).run(std::as_writable_bytes(std::span(ub)), function.ctrl, file);
    return ub;
}

Bytes run_stepwise(const Function& function) {
    Bytes ub = function.ub;
    VectorInterpreter interpreter;
    for (const VectorInstruction& instruction : function.code) {
        interpreter.step(instruction, std::as_writable_bytes(std::span(ub)), function.ctrl);
    }
    return ub;
}

std::optional<Fault> fault_of(Bytes (*run)(const Function&), const Function& function) {
    try {
        run(function);
    } catch (const Fault& fault) {
        return fault;
    }
    return std::nullopt;
}

// Elements go `pitch` bits apart, which leaves a narrow one in slot 0 of its wide lane.
size_t bit_position(Type type, size_t pitch, size_t index) {
    return is_nibble(type) ? index / 2 * 32 + index % 2 * 4 : index * pitch;
}

}  // namespace

Value Function::add(const VectorInstruction& instruction) {
    code.push_back(instruction);
    return result_of(code.size() - 1);
}

Value Function::load(const Bytes& bytes) {
    const size_t address = ub.size();
    ub.insert(ub.end(), bytes.begin(), bytes.end());
    return add({.op = VectorOp::Vlds, .type = Type::U8, .address = address});
}

size_t Function::save(Value value) {
    const size_t address = ub.size();
    ub.resize(address + kRegisterBytes);
    add({.op = VectorOp::Vsts, .type = Type::U8, .a = value, .mask = all(), .address = address});
    return address;
}

Value Function::all() { return add({.op = VectorOp::Pset, .type = Type::U8}); }

Value Function::first(Type type, uint64_t count) { return add({.op = VectorOp::Plt, .type = type, .scalar = count}); }

Value Function::predicate(const Bytes& bits) {
    return add({.op = VectorOp::Vcmps,
                .type = Type::U8,
                .variant = variant(Comparison::NotEqual),
                .a = constant(bits),
                .mask = all()});
}

Bytes Function::read_predicate(Value value) {
    return read<uint8_t>(add({.op = VectorOp::Vdups, .type = Type::U8, .mask = value, .scalar = 1}));
}

Bytes Function::run() const {
    static const std::vector<int64_t> targets = hwy::SupportedAndGeneratedTargets();
    Bytes expected = run_stepwise(*this);
    for (const int64_t target : targets) {
        const OnlyTarget only(target);
        const Bytes actual = run_whole(*this);
        if (actual != expected) {
            FAIL(hwy::TargetName(target) << " differs at UB address "
                                         << std::ranges::mismatch(actual, expected).in1 - actual.begin());
        }
    }
    return expected;
}

std::optional<Fault> Function::fault() const {
    std::optional<Fault> whole = fault_of(run_whole, *this);
    const std::optional<Fault> stepwise = fault_of(run_stepwise, *this);
    REQUIRE(whole.has_value() == stepwise.has_value());
    if (whole) {
        CHECK(whole->instruction == stepwise->instruction);
        CHECK(std::string(whole->what()) == stepwise->what());
    }
    return whole;
}

Function with_random_ub() {
    Function f;
    std::mt19937 random(3);
    for (uint8_t& byte : f.ub) byte = 1 + random() % 255;
    return f;
}

Codes apply(VectorInstruction instruction, const Codes& a, const Codes& b, Ctrl ctrl) {
    const Type to = instruction.type, from = instruction.op == VectorOp::Vcvt ? instruction.source_type : to;
    const size_t pitch = std::max(bits_of(from), bits_of(to)), per_register = 8 * kRegisterBytes / pitch;
    Function function;
    function.ctrl = ctrl;
    const auto place = [&](const Codes& codes, size_t start) {
        Codes words(kRegisterBytes / 4);
        for (size_t i = 0; i < per_register && start + i < codes.size(); ++i) {
            const size_t bit = bit_position(from, pitch, i);
            words[bit / 32] |= (codes[start + i] & ~0U >> (32 - bits_of(from))) << bit % 32;
        }
        return function.constant(words);
    };
    instruction.mask = function.all();
    std::vector<size_t> addresses;
    for (size_t start = 0; start < a.size(); start += per_register) {
        instruction.a = place(a, start);
        if (!b.empty()) instruction.b = place(b, start);
        addresses.push_back(function.save(function.add(instruction)));
    }
    const Codes words = viewed_as<uint32_t>(function.run());
    return lanes<uint32_t>(
        [&](size_t i) {
            const size_t bit = 8 * addresses[i / per_register] + bit_position(to, pitch, i % per_register);
            return words[bit / 32] >> bit % 32 & ~0U >> (32 - bits_of(to));
        },
        a.size());
}

void check_equal(const Codes& actual, const Codes& expected, const Codes& inputs) {
    REQUIRE(actual.size() == expected.size());
    const size_t same = std::ranges::mismatch(actual, expected).in1 - actual.begin();
    if (same < actual.size()) {
        FAIL(std::hex << "input " << inputs[same] << " gives " << actual[same] << " instead of " << expected[same]);
    }
    SUCCEED();
}

}  // namespace davsim::isa::test
