// Loads and stores: what they move, and the addresses that they refuse.
#include <catch2/catch.hpp>
#include <functional>
#include <random>

#include "isa/vector/table/table.h"
#include "tests/isa/function.h"

namespace davsim::isa::test {
namespace {

using enum Type;
using enum VectorOp;

using Catch::Contains;
using L = LoadDistribution;
using S = StoreDistribution;

// Says for each byte of the destination which byte of the source it gets, or kZero.
using Source = std::function<size_t(size_t)>;
constexpr size_t kZero = ~size_t{0};

Source every(size_t step, size_t width, size_t start = 0) {
    return [=](size_t i) { return (i / width * step + start) * width + i % width; };
}
Source repeated(size_t times, size_t width) {
    return [=](size_t i) { return i / (width * times) * width + i % width; };
}
Source unpacked(size_t narrow, size_t wide) {
    return [=](size_t i) { return i % wide < narrow ? i / wide * narrow + i % wide : kZero; };
}

Bytes picked(const Function& f, size_t address, const Source& source = std::identity()) {
    return lanes<uint8_t>([&](size_t i) { return source(i) == kZero ? 0 : f.ub[address + source(i)]; });
}

// Runs the function, and compares the test's part of UB.
void check_ub(const Function& f, Bytes expected) {
    Bytes actual = f.run();
    actual.resize(Function::kFreeBytes);
    expected.resize(Function::kFreeBytes);
    CHECK(actual == expected);
}

std::optional<FaultKind> fault_with(Function f, const VectorInstruction& instruction) {
    f.add(instruction);
    const std::optional<Fault> fault = f.fault();
    return fault ? std::optional(fault->kind) : std::nullopt;
}

void check_limits(const Function& f, VectorInstruction instruction, uint32_t bytes, uint32_t alignment) {
    CHECK(footprint(instruction).bytes == bytes);
    const auto at = [&](uint64_t address) {
        instruction.address = address;
        return fault_with(f, instruction);
    };
    CHECK(at(alignment) == std::nullopt);
    if (alignment > 1) CHECK(at(alignment / 2) == FaultKind::Misaligned);
    CHECK(at(f.ub.size() - bytes) == std::nullopt);
    CHECK(at(f.ub.size() - bytes + alignment) == FaultKind::OutOfBounds);
    CHECK(at(0 - uint64_t{alignment}) == FaultKind::OutOfBounds);
}

TEST_CASE("vlds distributes what it reads") {
    const auto [distribution, bytes, alignment, source] = GENERATE(table<L, uint32_t, uint32_t, Source>({
        {L::Normal, 256, 32, every(1, 1)},
        {L::BroadcastB8, 1, 1, repeated(256, 1)},
        {L::BroadcastB16, 2, 2, repeated(128, 2)},
        {L::BroadcastB32, 4, 4, repeated(64, 4)},
        {L::UpsampleB8, 128, 32, repeated(2, 1)},
        {L::UpsampleB16, 128, 32, repeated(2, 2)},
        {L::DownsampleB8, 512, 32, every(2, 1)},
        {L::DownsampleB16, 512, 32, every(2, 2)},
        {L::UnpackB8, 128, 32, unpacked(1, 2)},
        {L::UnpackB16, 128, 32, unpacked(2, 4)},
        {L::UnpackB32, 128, 32, unpacked(4, 8)},
        {L::Unpack4B8, 64, 32, unpacked(1, 4)},
        {L::Block, 32, 32, repeated(8, 32)},
        {L::ElementToBlockB16, 16, 16, repeated(16, 2)},
        {L::ElementToBlockB32, 32, 32, repeated(8, 4)},
    }));
    CAPTURE(distribution);
    Function f = with_random_ub();
    const VectorInstruction load{.op = Vlds, .type = U8, .variant = variant(distribution), .address = 96};
    check_limits(f, load, bytes, alignment);
    CHECK(f.read<uint8_t>(f.add(load)) == picked(f, 96, source));
}

TEST_CASE("vlds splits even and odd elements between two registers") {
    const auto [distribution, width] = GENERATE(table<L, size_t>(
        {{L::DeinterleaveB8, 1}, {L::DeinterleaveB16, 2}, {L::DeinterleaveB32, 4}, {L::DeinterleaveBlocks, 32}}));
    Function f = with_random_ub();
    const VectorInstruction load{.op = VldsPair, .type = U8, .variant = variant(distribution), .address = 32};
    check_limits(f, load, 512, 32);
    const Value even = f.add(load);
    CHECK(f.read<uint8_t>(even) == picked(f, 32, every(2, width)));
    CHECK(f.read<uint8_t>(even + 1) == picked(f, 32, every(2, width, 1)));
}

TEST_CASE("vsts writes the low bytes of its active lanes") {
    const auto [distribution, lane, kept] = GENERATE(table<S, size_t, size_t>({{S::NormalB8, 1, 1},
                                                                               {S::NormalB16, 2, 2},
                                                                               {S::NormalB32, 4, 4},
                                                                               {S::PackB16, 2, 1},
                                                                               {S::PackB32, 4, 2},
                                                                               {S::PackB64, 8, 4},
                                                                               {S::Pack4B32, 4, 1}}));
    CAPTURE(distribution);
    Function f = with_random_ub();
    VectorInstruction store{.op = Vsts,
                            .type = U8,
                            .variant = variant(distribution),
                            .a = f.add({.op = Vlds}),
                            .mask = f.all(),
                            .address = 544};
    check_limits(f, store, 256 / lane * kept, 32);
    store.mask = f.predicate(lanes<uint8_t>([](size_t i) { return i % 3 != 1; }));
    f.add(store);
    Bytes expected = f.ub;
    for (size_t i = 0; i < 256; i += lane) {
        if (i % 3 != 1) std::copy_n(&f.ub[i], kept, &expected[544 + i / lane * kept]);
    }
    check_ub(f, expected);
}

TEST_CASE("stores of one element and interleaving stores ignore the mask") {
    const auto [first, interleaving, type, width] =
        GENERATE(table<S, S, Type, uint32_t>({{S::FirstB8, S::InterleaveB8, U8, 1},
                                              {S::FirstB16, S::InterleaveB16, F16, 2},
                                              {S::FirstB32, S::InterleaveB32, F32, 4}}));
    Function f = with_random_ub();
    const Value a = f.add({.op = Vlds}), b = f.add({.op = Vlds, .address = 256});
    const VectorInstruction one{.op = Vsts, .type = type, .variant = variant(first), .a = a, .address = 604};
    const VectorInstruction pair{
        .op = VstsPair, .type = type, .variant = variant(interleaving), .a = a, .b = b, .address = 1024};
    const VectorInstruction scalar{.op = ScalarStore, .type = type, .scalar = 0x0707070707, .address = 700};
    check_limits(f, one, width, width);
    check_limits(f, pair, 512, 32);
    check_limits(f, scalar, width, width);
    for (const VectorInstruction& store : {one, pair, scalar}) f.add(store);
    Bytes expected = f.ub;
    std::copy_n(f.ub.begin(), width, &expected[604]);
    std::fill_n(&expected[700], width, 7);
    for (size_t i = 0; i < 512; ++i) expected[1024 + every(2, width, i / 256)(i % 256)] = f.ub[i];
    check_ub(f, expected);
}

TEST_CASE("only the active lanes of a store must lie in UB") {
    Function f;
    const Value sevens = f.add({.op = Vbr, .type = U8, .scalar = 7});
    const Value nine = f.first(F32, 9), none = f.first(F32, 0);
    VectorInstruction store{
        .op = Vsts, .type = F32, .variant = variant(S::NormalB32), .a = sevens, .mask = none, .address = 1 << 20};
    f.add(store);
    store.address = 4064;
    store.mask = f.first(F32, 8);
    f.add(store);
    check_ub(f, lanes<uint8_t>([](size_t i) { return i < 4064 ? 0 : 7; }, 4096));
    store.mask = nine;
    f.add(store);
    CHECK_THAT(f.fault().value().what(),
               Catch::Equals("vsts.f32 (NORM_B32) writes 36 bytes at UB address 0xfe0, but UB ends at 0x1000"));
}

TEST_CASE("vsldb and vsstb move blocks that lie apart") {
    Function f = with_random_ub();
    const Value mask = f.first(U16, 17), all = f.all();
    const VectorInstruction load{.op = Vsldb, .type = U16, .mask = mask, .scalar = 100, .address = 64};
    const Value a = f.add(load);
    CHECK(f.read<uint8_t>(a) == picked(f, 64, [](size_t i) { return i < 64 ? every(100, 32)(i) : kZero; }));
    const VectorInstruction store{.op = Vsstb, .type = U16, .a = a, .mask = mask, .scalar = 50, .address = 1024};
    f.add(store);
    Bytes expected = f.ub;
    std::copy_n(&f.ub[64], 32, &expected[1024]);
    std::copy_n(&f.ub[3264], 2, &expected[2624]);
    check_ub(f, expected);

    CHECK(footprint(store).count == 8);
    CHECK(footprint(store).stride == 1600);
    for (VectorInstruction instruction : {load, store}) {
        instruction.mask = all;
        CHECK(fault_with(f, instruction) == FaultKind::OutOfBounds);
        instruction.scalar = uint64_t{1} << 59;  // 32 times this wraps to 0
        CHECK(fault_with(f, instruction) == FaultKind::OutOfBounds);
        instruction.address = 8;
        CHECK(fault_with(f, instruction) == FaultKind::Misaligned);
    }
}

TEST_CASE("vldus streams from any address") {
    const size_t start = GENERATE(0, 5, 63), step = GENERATE(0, 3, 40, 256);
    Function f = with_random_ub();
    Value align = f.add({.op = Vldas, .address = start});
    for (size_t i = 0; i < 4; ++i) {
        const Value data = f.add({.op = Vldus, .type = U8, .c = align, .scalar = step, .address = start + i * step});
        CHECK(f.read<uint8_t>(data) == picked(f, start + i * step));
        align = data + 1;
    }
}

TEST_CASE("vldus takes its first block from the align register") {
    Function f = with_random_ub();
    const Value stale = f.add({.op = Vldas, .address = 0});
    CHECK(fault_with(f, {.op = Vldus, .c = stale, .scalar = 256, .address = 3840}) == std::nullopt);
    CHECK(fault_with(f, {.op = Vldus, .c = stale, .address = 3841}) == FaultKind::OutOfBounds);
    CHECK(fault_with(f, {.op = Vldas, .address = 4096}) == FaultKind::OutOfBounds);
    CHECK(f.read<uint8_t>(f.add({.op = Vldus, .c = stale, .address = 1030})) ==
          picked(f, 0, [](size_t i) { return i < 26 ? 6 + i : 1030 + i; }));
}

TEST_CASE("vstus writes whole blocks, vstas the rest, and neighbours survive") {
    const size_t start = GENERATE(512, 517, 543), step = GENERATE(0, 1, 16, 40, 256);
    Function f = with_random_ub();
    const Value a = f.add({.op = Vlds});
    Value align = kUnwritten;
    Bytes expected = f.ub;
    size_t end = start;
    for (int i = 0; i < 3; ++i, end += step) {
        align = f.add({.op = Vstus, .type = U8, .a = a, .c = align, .scalar = step, .address = end});
        std::copy_n(f.ub.begin(), step, &expected[end]);
    }
    check_ub(f, lanes<uint8_t>([&](size_t i) { return i < end - end % 32 ? expected[i] : f.ub[i]; }, 4096));
    align = f.add({.op = Vstas, .c = align, .address = end});
    f.add({.op = Vstas, .c = align, .address = 3001});  // empty by now
    check_ub(f, expected);
}

TEST_CASE("vstus and vstas fault when bytes would leave UB or the register") {
    Function f;
    CHECK(fault_with(f, {.op = Vstus, .scalar = 257}) == FaultKind::IllegalInstruction);
    CHECK(fault_with(f, {.op = Vstus, .scalar = 64, .address = 4064}) == FaultKind::OutOfBounds);
    const Value align = f.add({.op = Vstus, .scalar = 40, .address = 4064});
    CHECK(fault_with(f, {.op = Vstas, .c = align, .address = 4104}) == FaultKind::OutOfBounds);
}

TEST_CASE("vgather2 reads the elements of its active lanes") {
    Function f = with_random_ub();
    const Value indices = f.constant<uint16_t>({7, 0, 7, 60000}), three = f.first(U16, 3), four = f.first(U16, 4);
    const std::vector<uint16_t> shorts = viewed_as<uint16_t>(f.ub);
    VectorInstruction gather{
        .op = Vgather2, .type = F16, .source_type = F16, .a = indices, .mask = three, .address = 2};
    CHECK(footprint(gather).count == 0);
    CHECK(f.read<uint16_t>(f.add(gather)) == padded<uint16_t>({shorts[8], shorts[1], shorts[8]}));
    CHECK(f.read<uint16_t>(
              f.add({.op = Vgather2, .type = S16, .source_type = S8, .a = indices, .mask = three, .address = 3})) ==
          padded<uint16_t>({f.ub[10], f.ub[3], f.ub[10]}));
    CHECK(f.read<uint32_t>(
              f.add({.op = Vgather2, .type = F32, .source_type = F32, .a = indices, .mask = f.first(F32, 1)})) ==
          padded<uint32_t>({viewed_as<uint32_t>(f.ub)[7]}));
    gather.mask = four;
    CHECK(fault_with(f, gather) == FaultKind::OutOfBounds);
    gather.address = 1;
    f.add(gather);
    CHECK_THAT(f.fault().value().what(), Contains("0x1,") && Contains("multiple of 2"));
}

}  // namespace
}  // namespace davsim::isa::test
