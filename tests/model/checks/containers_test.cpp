// The containers of the checks' shadow state, each against a plain array.
#include <catch2/catch.hpp>
#include <random>

#include "model/base/containers/list_map.h"
#include "model/base/containers/mark_map.h"
#include "model/base/containers/varints.h"

using namespace davsim::model;

namespace {

// Ranges as kernels make them: loops over small elements, up or down, and some long ones between.
class RandomRanges {
public:
    RandomRanges(uint32_t seed, uint64_t size) : random_(seed), size_(size) {}

    uint64_t below(uint64_t limit) { return random_() % limit; }

    AddressRange any() {
        const uint64_t begin = below(4) == 0 ? 0 : below(size_);
        return {begin, below(4) == 0 ? size_ : begin + 1 + below(std::min(size_ - begin, size_ >> below(14)))};
    }

    std::vector<AddressRange> loop() {
        if (below(4) == 0) return {any()};
        const uint64_t unit = 1 << below(6), bytes = unit * (1 + below(3)), stride = bytes + unit * below(3);
        std::vector<AddressRange> ranges;
        for (uint64_t at = below(size_ / unit) * unit, left = below(700); left > 0 && at + bytes <= size_; --left) {
            ranges.push_back({at, at + bytes});
            at += stride;
        }
        if (below(2) == 0) std::ranges::reverse(ranges);
        return ranges;
    }

private:
    std::mt19937 random_;
    uint64_t size_;
};

using Runs = std::vector<std::array<uint64_t, 3>>;  // a begin, an end and a value

template <typename T>
Runs runs_of(const std::vector<T>& array, AddressRange range) {
    Runs runs;
    for (uint64_t at = range.begin; at < range.end; ++at) {
        if (runs.empty() || runs.back()[2] != array[at]) runs.push_back({at, at, array[at]});
        ++runs.back()[1];
    }
    return runs;
}

Runs without_zeros(Runs runs) {
    std::erase_if(runs, [](const auto& run) { return run[2] == 0; });
    return runs;
}

// A list of up to eight bytes that are not 0, with its last in the lowest.
uint64_t number_of(std::span<const uint8_t> list) {
    uint64_t number = 0;
    for (const uint8_t value : list) number = number << 8 | value;
    return number;
}

}  // namespace

TEST_CASE("a list map holds what an array would, and visits it in the fewest runs") {
    constexpr uint64_t kSize = uint64_t{3} * ListPage<uint8_t>::kSize;
    RandomRanges random(GENERATE(range(0, 20)), kSize);
    ListMap<uint8_t> map;
    std::vector<uint64_t> array(kSize);
    for (int turn = 0; turn < 60; ++turn) {
        const uint64_t values = 1 + random.below(200), action = random.below(4);
        const bool keeps = action < 2, adds = action != 3;
        Runs seen, expected;
        for (const auto [begin, end] : random.loop()) {
            const auto value = static_cast<uint8_t>(1 + random.below(values));
            ListMap<uint8_t>::Buffer list;
            map.update(begin, end, [&](uint64_t from, uint64_t to, std::span<const uint8_t> old) {
                seen.push_back({from, to, number_of(old)});
                list.assign(old.begin(), keeps ? old.end() : old.begin());
                if (list.size() == sizeof(uint64_t)) list.erase(list.begin());
                if (adds) list.push_back(value);
                return ListMap<uint8_t>::list_of(list);
            });
            std::ranges::copy(runs_of(array, {begin, end}), std::back_inserter(expected));
            for (uint64_t at = begin; at < end; ++at) array[at] = (keeps ? array[at] << 8 : 0) | (adds ? value : 0);
        }
        REQUIRE(seen == expected);

        const AddressRange range = random.any();
        Runs held;
        map.for_each(range.begin, range.end,
                     [&](uint64_t from, uint64_t to, auto list) { held.push_back({from, to, number_of(list)}); });
        REQUIRE(held == without_zeros(runs_of(array, range)));
        REQUIRE(map.any_in(range.begin, range.end) == !held.empty());
        REQUIRE(number_of(map.at(range.begin)) == array[range.begin]);
    }
}

TEST_CASE("a page of a list map takes a value for each element, and one for a long run") {
    constexpr uint32_t kSize = ListPage<uint32_t>::kSize;
    const uint32_t element = GENERATE(1, 2, 4, 32);
    ListPage<uint32_t> page;
    for (uint32_t end = kSize; end > 0; end -= element) page.assign(end - element, end, std::array{end});
    CHECK(page.values().size() == kSize / element);
    page.assign(0, kSize, std::array{1U});
    page.assign(1001, 3003, std::array{2U});
    CHECK(page.values().size() == 3);
}

// Each mark has an AddressSet, so this tests those too.
TEST_CASE("a mark map holds what an array would, and visits it in the fewest runs") {
    // It spans the edge between two chunks of a set, or else three chunks.
    const auto [base, size] = GENERATE(table<uint64_t, uint64_t>({{(1 << 20) - 20'000, 50'000}, {0, 3 << 20}}));
    RandomRanges random(GENERATE(range(0, 4)), size);
    MarkMap map;
    std::vector<uint8_t> array(size);
    for (int turn = 0; turn < (base == 0 ? 50 : 500); ++turn) {
        const auto mark = static_cast<uint8_t>(random.below(4));
        const bool fills = mark != 0 && random.below(2) == 0;
        for (const auto [begin, end] : random.loop()) {
            fills ? map.fill(base + begin, base + end, mark) : map.assign(base + begin, base + end, mark);
            for (uint64_t at = begin; at < end; ++at) array[at] = fills && array[at] != 0 ? array[at] : mark;
        }
        const AddressRange range = random.any();
        Runs held;
        map.for_each(base + range.begin, base + range.end,
                     [&, start = base](uint64_t from, uint64_t to, uint8_t found) {
                         held.push_back({from - start, to - start, found});
                     });
        REQUIRE(held == without_zeros(runs_of(array, range)));
        REQUIRE(map.any_in(base + range.begin, base + range.end) == !held.empty());
    }
}

TEST_CASE("an address set is empty once its scattered members are erased one by one") {
    AddressSet set;
    for (uint64_t at = 0; at < 10'000; at += 2) set.add(at, at + 1);
    for (uint64_t at = 2; at < 10'000; at += 2) set.erase(at, at + 1);
    CHECK(set.first_in(0, UINT64_MAX) == AddressRange{0, 1});
    set.erase(0, 1);
    CHECK(set.empty());
}

TEST_CASE("varints give back each number, and a small one takes a byte") {
    std::vector<int64_t> numbers = {INT64_MIN, INT64_MAX};
    for (int bit = 0; bit < 63; ++bit) {
        const int64_t power = int64_t{1} << bit;
        numbers.insert(numbers.end(), {power - 1, power, -power, -power - 1});
    }
    Varints varints;
    for (const int64_t number : numbers) varints.push_back(number);
    size_t at = 0;
    for (const int64_t number : numbers) {
        const size_t before = at;
        REQUIRE(varints.read(at) == number);
        REQUIRE((at == before + 1) == (number >= -64 && number < 64));
    }
    CHECK(at == varints.end());
}
