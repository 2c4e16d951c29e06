#include "model/observers/checks/sync/strips.h"

#include <catch2/catch.hpp>
#include <random>

#include "model/base/chip/runs.h"

using namespace davsim;
using model::Strips;

namespace {

constexpr uint64_t kMatrix = 1000, kPitch = 24;

isa::Region strip_at(uint64_t offset, uint64_t bytes, uint32_t rows, uint64_t pitch = kPitch) {
    return {{isa::Space::GM}, kMatrix + offset, bytes, {{{rows, pitch}}}};
}

}  // namespace

TEST_CASE("strips hold what an array would, whichever regions they take") {
    std::mt19937 random(GENERATE(range(0, 200)));
    Strips<int> strips;
    std::vector<int> array(40 * kPitch);
    for (int turn = 1; turn < 100; ++turn) {
        isa::Region region = strip_at(random() % 12 * 2 + random() % 8 * kPitch, 1 + random() % 4, 1 + random() % 3,
                                      random() % 16 == 0 ? kPitch + 2 : kPitch);
        if (random() % 8 == 0) region.repeats[1] = {2, kPitch * (2 + random() % 3)};
        int* value = strips.at(kMatrix, region);
        if (value == nullptr) continue;
        model::for_each_run(region, [&](uint64_t address, uint64_t bytes) {
            // Runs of one region may overlap.
            for (int& byte : std::span(array).subspan(address - kMatrix, bytes))
                byte = byte == *value || byte == turn ? turn : -1;
        });
        *value = turn;
        REQUIRE(std::ranges::count(array, -1) == 0);
    }
    std::vector<int> held(array.size());
    strips.for_each_row([&](uint64_t address, uint64_t bytes, int value) {
        for (int& byte : std::span(held).subspan(address - kMatrix, bytes)) byte += value;
    });
    CHECK(held == array);
}

TEST_CASE("the tiles of a matrix are strips, with a narrower and a shorter last one") {
    Strips<int> strips;
    for (const uint64_t row : {4, 8, 0}) {
        for (const uint64_t column : {10, 0, 20})
            CHECK(strips.at(kMatrix, strip_at(row * kPitch + column, column == 20 ? 4 : 10, row == 8 ? 1 : 4)));
    }
}
