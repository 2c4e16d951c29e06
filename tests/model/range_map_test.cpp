#include "model/base/containers/range_map.h"

#include <catch2/catch.hpp>
#include <random>
#include <vector>

TEST_CASE("a range map holds what an array would, in the fewest pieces") {
    constexpr uint64_t kSize = 64;
    std::mt19937 random(GENERATE(range(0, 20)));
    davsim::model::RangeMap<int> map;
    std::vector<int> array(kSize);
    for (int turn = 0; turn < 200; ++turn) {
        const uint64_t begin = random() % kSize, end = begin + 1 + random() % (kSize - begin);
        REQUIRE(map.any_in(begin, end) == std::any_of(&array[begin], array.data() + end, std::identity()));

        const int factor = static_cast<int>(random() % 2), term = static_cast<int>(random() % 3);
        map.update(begin, end, [&](uint64_t, uint64_t, int& value) { value = (value * factor + term) % 3; });
        for (uint64_t at = begin; at < end; ++at) array[at] = (array[at] * factor + term) % 3;

        std::vector<int> held(kSize);
        map.for_each(0, kSize,
                     [&](uint64_t from, uint64_t to, int value) { std::fill_n(&held[from], to - from, value); });
        REQUIRE(held == array);
        size_t pieces = 0;
        for (uint64_t at = 0; at < kSize; ++at) pieces += array[at] != 0 && (at == 0 || array[at - 1] != array[at]);
        REQUIRE(map.size() == pieces);
    }
}
