#include "model/observers/watch/written_bytes.h"

#include <algorithm>

namespace davsim::model {

void WrittenBytes::write(uint64_t address, std::span<const std::byte> bytes) {
    written_.assign(address, address + bytes.size(), true);
    while (!bytes.empty()) {
        const uint64_t offset = address % kPageBytes, count = std::min<uint64_t>(bytes.size(), kPageBytes - offset);
        std::ranges::copy(bytes.first(count), pages_[address / kPageBytes].begin() + offset);
        address += count;
        bytes = bytes.subspan(count);
    }
}

void WrittenBytes::append(uint64_t begin, uint64_t end, std::vector<std::byte>& bytes) const {
    while (begin < end) {
        const uint64_t offset = begin % kPageBytes, count = std::min(end - begin, kPageBytes - offset);
        const std::span part = std::span(pages_.at(begin / kPageBytes)).subspan(offset, count);
        bytes.insert(bytes.end(), part.begin(), part.end());
        begin += count;
    }
}

std::vector<WrittenArray> WrittenBytes::arrays(const WrittenArray& like) const {
    constexpr size_t kMostArrays = 4;
    struct Run {
        uint64_t begin, end;
    };
    std::vector<Run> runs;
    written_.for_each(0, UINT64_MAX, [&](uint64_t begin, uint64_t end, bool) { runs.push_back({begin, end}); });

    std::vector<WrittenArray> arrays;
    for (const auto [begin, end] : runs) {
        WrittenArray* last = arrays.empty() ? nullptr : &arrays.back();
        if (last != nullptr && last->bytes.size() == last->rows * (end - begin) &&
            (last->rows == 1 || begin == last->address + last->rows * last->stride)) {
            last->stride = (begin - last->address) / last->rows++;
        } else {
            last = &arrays.emplace_back(like);
            last->address = begin;
        }
        append(begin, end, last->bytes);
    }
    if (arrays.size() <= kMostArrays) return arrays;

    WrittenArray all{WrittenArray::Kind::Scattered, like.origin, like.type, runs.front().begin};
    for (const WrittenArray& each : arrays) all.bytes.insert(all.bytes.end(), each.bytes.begin(), each.bytes.end());
    return {all};
}

}  // namespace davsim::model
