#include "model/observers/checks/sync/access_table.h"

#include <catch2/catch.hpp>
#include <random>

using namespace davsim::model;

namespace {

constexpr Agent kWriter{0, 3}, kLoader{0, 4}, kIdle{0, 5}, kOtherBlock{7, 3};

}  // namespace

TEST_CASE("a packed access gives back itself and the clock that it released") {
    std::mt19937 random(GENERATE(range(0, 10)));
    AccessTable table(1);
    VectorClock known;
    std::vector<std::tuple<Conflict::Access, PackedAccess, std::optional<VectorClock>>> all;
    for (Epoch epoch = 10; epoch < 2000; epoch += 1 + random() % 3) {
        known.learn(kWriter, epoch);
        if (random() % 8 != 0) known.learn(kLoader, epoch - 5);
        if (random() % 32 == 0) known.learn(random() % 2 == 0 ? kIdle : kOtherBlock, epoch);
        const Conflict::Access access{nullptr, epoch, random() % 16 == 0 ? kOtherBlock : kWriter};
        const bool releases = random() % 4 != 0;
        all.emplace_back(access, table.keep(access, releases ? &known : nullptr).packed(),
                         releases ? std::optional(known) : std::nullopt);
    }
    for (const auto& [access, packed, released] : all) {
        const KeptAccess kept = table.unpack(packed);
        REQUIRE((static_cast<const Conflict::Access&>(kept) == access && table.released_by(kept) == released));
    }
}

TEST_CASE("the accesses of a regular loop share one series") {
    AccessTable table(1);
    const size_t before = table.size();
    VectorClock known;
    known.learn(kIdle, 1);
    for (Epoch epoch = 10; epoch < 1000; epoch += 4) {
        known.learn(kWriter, epoch);
        known.learn(kLoader, epoch - 2);
        table.keep({nullptr, epoch, kWriter}, &known);
    }
    CHECK(table.size() == before + 1);
}

TEST_CASE("series that are no longer in use are freed, and the others stay") {
    constexpr Epoch kAccesses = 300'000, kKeptApart = 1000;
    AccessTable table(1);
    std::vector<PackedAccess> in_use;
    for (Epoch epoch = 1; epoch <= kAccesses; ++epoch) {
        table.collect_garbage([&](const auto& visit) { std::ranges::for_each(in_use, visit); });
        const KeptAccess kept = table.keep({nullptr, epoch, {/*block=*/epoch, 0}});
        if (epoch % kKeptApart == 0) in_use.push_back(kept.packed());
    }
    CHECK(table.size() < kAccesses / 4);
    for (const PackedAccess access : in_use) REQUIRE(table.unpack(access).agent.block == access.epoch);
}
