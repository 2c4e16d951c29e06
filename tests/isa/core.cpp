#include "tests/isa/core.h"

#include <fmt/format.h>
#include <hwy/targets.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <random>
#include <utility>

#include "isa/base/fault.h"
#include "isa/decode.h"
#include "isa/formats/types.h"
#include "isa/operation/sources.h"

namespace davsim::isa::test {
namespace {

constexpr std::array kMemories{kGm, kUb, kSecondUb, kL1, kL0A, kL0B, kL0C, kBias, kParameters, kAScales, kBScales};

Storage zeros() {
    Storage storage;
    std::ranges::fill(storage.bytes, 0);
    return storage;
}

// Sparse enough that many results have none.
Storage some_marks() {
    Storage marks = zeros();
    std::minstd_rand random(2);
    for (size_t at = 0; at < marks.bytes.size(); at += 1 + random() % 300) marks.bytes[at] = random() % 255 + 1;
    return marks;
}

void paint(const Storage& storage, const Region& region, size_t depth, uint64_t address) {
    if (depth == 0) {
        for (uint64_t i = 0; i < region.bytes; ++i) storage.set(region.memory, address + i, 1, 1);
        return;
    }
    const Region::Repeat repeat = region.repeats[depth - 1];
    for (uint32_t i = 0; i < repeat.count; ++i) paint(storage, region, depth - 1, address + i * repeat.stride);
}

Storage painted(const std::vector<Region>& regions) {
    Storage storage = zeros();
    for (const Region& region : regions) paint(storage, region, region.repeats.size(), region.address);
    return storage;
}

std::string difference(std::string_view what, const Storage& actual, const Storage& expected, const Storage& ignored) {
    for (size_t i = 0; i < actual.bytes.size(); ++i) {
        if (actual.bytes[i] == expected.bytes[i] || ignored.bytes[i] != 0) continue;
        const Memory memory = kMemories[i / Storage::kBytes];
        return fmt::format("{} at {} of space {}.{}: {:#x}, not {:#x}; ", what, i % Storage::kBytes,
                           static_cast<int>(memory.space), memory.sub_block, actual.bytes[i], expected.bytes[i]);
    }
    return "";
}

// Marks that follow an operation's account of its sources must end up as the operation itself moves them.
class MarksBySources final : public Sources {
public:
    explicit MarksBySources(const Operation& operation) {
        const Storage written = painted(operation.footprint.writes);
        for (size_t i = 0; i < marks.bytes.size(); ++i) marks.bytes[i] &= written.bytes[i] != 0 ? 0 : 0xFF;
        operation.find_sources(*this);
    }

    Storage marks = some_marks();

private:
    bool wants(Place /*to*/, uint64_t /*bytes*/) const override { return true; }

    void moved(Place to, Place from, uint64_t bytes) override {
        std::byte* first = marks.at(to.memory, to.address);
        std::transform(first, first + bytes, before_.at(from.memory, from.address), first,
                       [](std::byte own, std::byte source) { return std::max(own, source); });
    }

    void computed(Place to, Type type, std::span<const Term> terms, std::string_view /*how*/) override {
        std::byte* first = marks.at(to.memory, to.address);
        std::byte mark = *first;
        for (const auto& [role, term_type, region] : terms) {
            // Marks leave out what an atomic finds in GM.
            for (uint32_t run = 0; run < region.repeats[0].count && role != "held"; ++run) {
                const std::byte* source = before_.at(region.memory, region.address + run * region.repeats[0].stride);
                mark = std::max(mark, *std::max_element(source, source + region.bytes));
            }
        }
        std::fill_n(first, bytes_of(type), mark);
    }

    const Storage before_ = some_marks();
};

}  // namespace

Storage::Storage() {
    static const std::vector<uint8_t> noise = [] {
        std::vector<uint8_t> all(kMemories.size() * kBytes);
        std::ranges::generate(all, [random = std::minstd_rand(1)]() mutable { return random() >> 8; });
        return all;
    }();
    bytes = noise;
}

std::byte* Storage::at(Memory memory, uint64_t address) const {
    const size_t index = std::ranges::find(kMemories, memory) - kMemories.begin();
    return reinterpret_cast<std::byte*>(&bytes.at(address < kBytes ? index * kBytes + address : bytes.size()));
}

uint64_t Storage::get(Memory memory, uint64_t address, size_t size) const {
    uint64_t value = 0;
    std::memcpy(&value, at(memory, address), size);
    return value;
}

void Storage::set(Memory memory, uint64_t address, size_t size, uint64_t value) const {
    std::memcpy(at(memory, address), &value, size);
}

Naive::Naive(Storage initial_data, Storage initial_marks)
    : data(std::move(initial_data)),
      marks(std::move(initial_marks)),
      reads(zeros()),
      writes(zeros()),
      unspecified(zeros()) {}

uint64_t Naive::read(Memory memory, uint64_t address, size_t size) {
    std::memset(reads.at(memory, address), 1, size);
    const std::byte* first = marks.at(memory, address);
    mark_ = std::max(mark_, std::to_integer<uint8_t>(*std::max_element(first, first + size)));
    return data.get(memory, address, size);
}

void Naive::write(Memory memory, uint64_t address, uint64_t value, size_t size) {
    std::memset(writes.at(memory, address), 1, size);
    std::memset(marks.at(memory, address), std::exchange(mark_, 0), size);
    data.set(memory, address, size, value);
}

void Naive::copy(Memory to, uint64_t to_address, Memory from, uint64_t from_address, size_t size) {
    for (size_t i = 0; i < size; ++i) write(to, to_address + i, read(from, from_address + i));
}

void Naive::clobber(Memory memory, uint64_t address, size_t size) {
    write(memory, address, 0, size);
    std::memset(unspecified.at(memory, address), 1, size);
}

std::unique_ptr<const Operation> Core::decode(ScalarOp op, const Values& operands) const {
    return isa::decode(op, operands, registers);
}

std::string Core::compare(ScalarOp op, const Values& operands, const std::function<void(Naive&)>& describe) const {
    const Storage marks = some_marks(), nothing = zeros();
    Naive naive(memory, marks);
    describe(naive);
    const auto operation = decode(op, operands);
    operation->move_marks(marks);
    std::string found = difference("read", painted(operation->footprint.reads), naive.reads, nothing) +
                        difference("written", painted(operation->footprint.writes), naive.writes, nothing) +
                        difference("mark", marks, naive.marks, naive.unspecified);
    found += difference("source", MarksBySources(*operation).marks, naive.marks, naive.unspecified);
    std::vector<uint8_t> first;
    for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
        const Storage result = memory;
        hwy::SetSupportedTargetsForTest(target);
        operation->run(result);
        hwy::SetSupportedTargetsForTest(0);
        if (first.empty()) {
            found += difference("byte", result, naive.data, naive.unspecified);
            first = result.bytes;
        }
        if (result.bytes != first) found += fmt::format("other bytes on {}; ", hwy::TargetName(target));
    }
    return found.empty() ? "same" : found;
}

std::string Core::fault(ScalarOp op, const Values& operands) const {
    try {
        decode(op, operands);
    } catch (const Fault& fault) {
        const char* kind = fault.kind == FaultKind::Misaligned    ? "misaligned"
                           : fault.kind == FaultKind::OutOfBounds ? "out-of-bounds"
                           : fault.kind == FaultKind::Unsupported ? "unsupported"
                                                                  : "illegal";
        return fmt::format("{}: {}", kind, fault.what());
    }
    return "accepted";
}

}  // namespace davsim::isa::test
