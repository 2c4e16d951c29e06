// Copies between GM and UB: bursts, padding, loops and the operands that they refuse.
#include "isa/copy.h"

#include <catch2/catch.hpp>
#include <numeric>
#include <optional>
#include <vector>

#include "isa/fault.h"

using davsim::isa::Copy;
using davsim::isa::Fault;
using davsim::isa::FaultKind;

namespace {

using Bytes = std::vector<uint8_t>;
constexpr uint8_t kUntouched = 0xEE;

Bytes counting(size_t size, uint8_t first = 0) {
    Bytes bytes(size);
    std::iota(bytes.begin(), bytes.end(), first);
    return bytes;
}

Bytes join(std::initializer_list<Bytes> parts) {
    Bytes all;
    for (const Bytes& part : parts) all.insert(all.end(), part.begin(), part.end());
    return all;
}

// What the destination holds afterwards, when the source counts up from 0.
Bytes after(const Copy& copy, size_t size) {
    Bytes source = counting(256);
    Bytes destination(size, kUntouched);
    const bool loads = copy.direction == Copy::Direction::GmToUb;
    Bytes& gm = loads ? source : destination;
    Bytes& ub = loads ? destination : source;
    copy.check(ub.size());
    REQUIRE(copy.gm_extent() <= gm.size());
    copy.run(reinterpret_cast<std::byte*>(gm.data()), std::as_writable_bytes(std::span(ub)));
    return destination;
}

Copy load(uint32_t bursts, uint32_t bytes, uint64_t gm_stride, uint64_t ub_stride) {
    Copy copy;
    copy.burst_bytes = bytes;
    copy.bursts = {bursts, gm_stride, ub_stride};
    copy.padding = {.element_bytes = 1, .constant = true, .value = 0xAB};
    return copy;
}

Copy store(uint32_t bursts, uint32_t bytes, uint64_t gm_stride, uint64_t ub_stride) {
    Copy copy = load(bursts, bytes, gm_stride, ub_stride);
    copy.direction = Copy::Direction::UbToGm;
    return copy;
}

std::optional<FaultKind> fault_of(const Copy& copy) {
    try {
        copy.check(1024);
    } catch (const Fault& fault) {
        return fault.kind;
    }
    return std::nullopt;
}

}  // namespace

TEST_CASE("each burst into UB is padded to a whole block") {
    CHECK(after(load(2, 30, 100, 64), 128) == join({counting(30), Bytes(2, 0xAB), Bytes(32, kUntouched),
                                                    counting(30, 100), Bytes(2, 0xAB), Bytes(32, kUntouched)}));
}

TEST_CASE("compact bursts are padded once, after the last") {
    CHECK(after(load(3, 5, 10, 5), 64) ==
          join({counting(5), counting(5, 10), counting(5, 20), Bytes(17, 0xAB), Bytes(32, kUntouched)}));
}

TEST_CASE("left and right padding count elements") {
    Copy copy = load(1, 28, 0, 0);
    copy.padding = {.element_bytes = 2, .left = 1, .right = 2, .constant = true, .value = 0x3C01};
    Bytes expected = join({{0x01, 0x3C}, counting(28)});
    while (expected.size() < 64) expected.insert(expected.end(), {0x01, 0x3C});
    CHECK(after(copy, 64) == expected);
}

TEST_CASE("without constant padding, a burst is padded with its own first element") {
    Copy copy = load(2, 28, 40, 32);
    copy.padding = {.element_bytes = 4};
    CHECK(after(copy, 64) == join({counting(28), counting(4), counting(28, 40), counting(4, 40)}));
}

TEST_CASE("a store writes exactly its bursts, and the later of two wins") {
    CHECK(after(store(2, 3, 5, 32), 10) == Bytes{0, 1, 2, kUntouched, kUntouched, 32, 33, 34, kUntouched, kUntouched});
    CHECK(after(store(2, 4, 2, 32), 6) == Bytes{0, 1, 32, 33, 34, 35});
}

TEST_CASE("the loop registers repeat the bursts") {
    Copy copy = store(1, 1, 0, 0);
    copy.set_loops(uint64_t{2} << 21 | 3, uint64_t{32} << 40 | 1, uint64_t{128} << 40 | 4);
    CHECK(copy.gm_extent() == 7);
    CHECK(after(copy, 8) == Bytes{0, 32, 64, kUntouched, 128, 160, 192, kUntouched});
}

TEST_CASE("an empty copy touches nothing") {
    CHECK(after(load(0, 32, 0, 0), 32) == Bytes(32, kUntouched));
    CHECK(after(load(1, 0, 0, 0), 32) == Bytes(32, kUntouched));
}

TEST_CASE("a copy may end at the last byte of UB, padding included, and no later") {
    Copy copy = load(1, 33, 0, 0);
    copy.ub = 1024 - 64;
    CHECK(fault_of(copy) == std::nullopt);
    copy.ub += 32;
    CHECK(fault_of(copy) == FaultKind::OutOfBounds);
    copy.ub = -uint64_t{32};
    CHECK(fault_of(copy) == FaultKind::OutOfBounds);
}

TEST_CASE("operands that the instruction cannot take are refused") {
    Copy copy = load(1, 32, 0, 0);
    copy.ub = 4;
    CHECK(fault_of(copy) == FaultKind::Misaligned);
    CHECK(fault_of(load(2, 8, 8, 16)) == FaultKind::Misaligned);
    CHECK(fault_of(load(4095, 32, 32, 0)) == std::nullopt);
    CHECK(fault_of(load(4096, 32, 32, 0)) == FaultKind::IllegalInstruction);
    copy = load(1, 32, 0, 0);
    copy.padding.left = 33;
    CHECK(fault_of(copy) == FaultKind::IllegalInstruction);
}
