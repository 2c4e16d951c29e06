// Gathers, scatters, and predicates on their way to and from UB.
#include <catch2/catch.hpp>
#include <random>

#include "isa/formats/types.h"
#include "tests/isa/function.h"

namespace davsim::isa::test {
namespace {

using enum Type;
using enum VectorOp;

uint8_t bit_at(const Bytes& bytes, size_t address, size_t bit) { return bytes[address + bit / 8] >> bit % 8 & 1; }

std::optional<FaultKind> fault_kind(const Function& f) {
    const std::optional<Fault> fault = f.fault();
    return fault ? std::optional(fault->kind) : std::nullopt;
}

TEST_CASE("vgatherb takes blocks by byte offset, under the mask of its first eight lanes") {
    Function f = with_random_ub();
    const Codes offsets = {96, 0, 96, 1024, 32, 64, 7, 1U << 30};
    const Value got =
        f.add({.op = Vgatherb, .type = F16, .a = f.constant(offsets), .mask = f.first(U32, 6), .address = 64});
    CHECK(f.read<uint8_t>(got) ==
          lanes<uint8_t>([&](size_t i) { return i < 192 ? f.ub[64 + offsets[i / 32] + i % 32] : 0; }));
    f.add({.op = Vgatherb, .type = F16, .a = f.constant(offsets), .mask = f.first(U32, 7)});
    CHECK(fault_kind(f) == FaultKind::Misaligned);
}

TEST_CASE("vgather2_bc puts 16-bit elements in 32-bit lanes") {
    Function f = with_random_ub();
    const std::vector<uint16_t> halves = viewed_as<uint16_t>(f.ub);
    const Value indices = f.constant(lanes<uint32_t>([](size_t i) { return 1000 - 3 * i; }));
    const Value got = f.add({.op = Vgather2Bc, .type = F16, .a = indices, .mask = f.first(U32, 50), .address = 2});
    CHECK(f.read<uint32_t>(got) == lanes<uint32_t>([&](size_t i) { return i < 50 ? halves[1001 - 3 * i] : 0; }));
}

TEST_CASE("vscatter writes active lanes, which for bytes are the even ones") {
    const auto [type, lane] = GENERATE(table<Type, size_t>({{S8, 2}, {F16, 2}, {F32, 4}}));
    const size_t width = bytes_of(type);
    Function f = with_random_ub();
    const auto index = [](size_t i) { return i < 40 ? 200 - 5 * i : 60000; };
    const Value data = f.constant(lanes<uint8_t>([](size_t i) { return i; }));
    const Value indices = lane == 2 ? f.constant(lanes<uint16_t>(index)) : f.constant(lanes<uint32_t>(index));
    f.add({.op = Vscatter, .type = type, .a = data, .b = indices, .mask = f.first(U8, 40 * lane), .address = 32});
    Bytes expected = f.ub;
    for (size_t i = 0; i < 40 * width; ++i)
        expected[32 + index(i / width) * width + i % width] = i / width * lane + i % width;
    CHECK(f.run() == expected);
    f.add({.op = Vscatter, .type = type, .a = data, .b = indices, .mask = f.all()});
    CHECK(fault_kind(f) == FaultKind::OutOfBounds);
}

TEST_CASE("plds takes each bit once, each bit twice, or every other bit") {
    using enum PredicateLoad;
    const auto [how, address, halves] =
        GENERATE(table<PredicateLoad, size_t, size_t>({{Normal, 32, 2}, {Upsample, 48, 1}, {Downsample, 96, 4}}));
    Function f = with_random_ub();
    const Value got = f.add({.op = Plds, .variant = variant(how), .address = address});
    CHECK(f.read_predicate(got) == lanes<uint8_t>([&](size_t i) { return bit_at(f.ub, address, i * halves / 2); }));
    f.add({.op = Plds, .variant = variant(how), .address = address + (how == Upsample ? 8 : 16)});
    CHECK(fault_kind(f) == FaultKind::Misaligned);
}

TEST_CASE("psts and pstu store the lowest bit of each lane") {
    const auto [op, lane] = GENERATE(table<VectorOp, size_t>({{Psts, 1}, {Psts, 2}, {Pstu, 2}, {Pstu, 4}}));
    Function f = with_random_ub();
    const Value bits = f.add({.op = Plds});
    const size_t bytes = 32 / lane, start = 128 - bytes;
    Value align = kUnwritten;
    for (const size_t address : {start, start + bytes}) {
        align = f.add({.op = op,
                       .type = lane == 4 ? U32 : U16,
                       .variant = op == Psts && lane == 2,
                       .a = bits,
                       .c = align,
                       .address = address});
    }
    if (op == Pstu) f.add({.op = Vstas, .c = align, .address = start + 2 * bytes});
    Bytes expected = f.ub;
    std::fill_n(&expected[start], 2 * bytes, 0);
    for (size_t i = 0; i < 16 * bytes; ++i) expected[start + i / 8] |= bit_at(f.ub, 0, i * lane % 256) << i % 8;
    CHECK(f.run() == expected);
}

TEST_CASE("movvp and movp give each bit to a whole lane") {
    const Type type = GENERATE(U16, U32);
    const size_t lane = bytes_of(type);
    Function f = with_random_ub();
    const Value moved = f.add({.op = Movvp, .type = type, .variant = 15, .a = f.add({.op = Vlds})});
    CHECK(f.read_predicate(moved) == lanes<uint8_t>([&](size_t i) { return bit_at(f.ub, 15 * 32 / lane, i / lane); }));
    const std::vector<uint64_t> words = viewed_as<uint64_t>(f.ub);
    const Value mask = f.add({.op = Movp, .type = type, .scalar = words[0], .address = words[1]});
    CHECK(f.read_predicate(mask) == lanes<uint8_t>([&](size_t i) { return bit_at(f.ub, 0, i / lane); }));
    f.add({.op = Movvp, .type = type, .variant = static_cast<uint8_t>(8 * lane)});
    CHECK(fault_kind(f) == FaultKind::Unsupported);
}

}  // namespace
}  // namespace davsim::isa::test
