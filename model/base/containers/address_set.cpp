#include "model/base/containers/address_set.h"

#include <algorithm>
#include <bit>

namespace davsim::model {
namespace {

constexpr uint32_t kWordBits = 64;
constexpr size_t kMostEdges = 512;

}  // namespace

void AddressSet::Chunk::set(uint32_t begin, uint32_t end, bool is_member) {
    if (end - begin == kSize) *this = {};
    if (edges_.size() >= kMostEdges) make_bitmap();
    words_.empty() ? set_edges(begin, end, is_member) : set_bits(begin, end, is_member);
}

void AddressSet::Chunk::set_edges(uint32_t begin, uint32_t end, bool is_member) {
    auto first = std::lower_bound(edges_.begin(), edges_.end(), begin);
    const auto last = std::find_if(first, edges_.end(), [&](uint32_t edge) { return edge > end; });
    const bool differs_before = (first - edges_.begin()) % 2 != is_member;
    const bool differs_after = (last - edges_.begin()) % 2 != is_member;
    if (first == last) {
        if (differs_before) edges_.insert(first, {begin, end});
        return;
    }
    // With two edges to add, an even number goes, so there is room for both.
    if (differs_before) *first++ = begin;
    if (differs_after) *first++ = end;
    edges_.erase(first, last);
}

void AddressSet::Chunk::set_bits(uint32_t begin, uint32_t end, bool is_member) {
    while (begin < end) {
        const uint32_t count = std::min(end - begin, kWordBits - begin % kWordBits);
        const uint64_t bits = ~uint64_t{0} >> (kWordBits - count) << begin % kWordBits;
        uint64_t& word = words_[begin / kWordBits];
        occupied_words_ -= word != 0;
        word = is_member ? word | bits : word & ~bits;
        occupied_words_ += word != 0;
        begin += count;
    }
}

void AddressSet::Chunk::make_bitmap() {
    words_.resize(kSize / kWordBits);
    for (size_t at = 0; at < edges_.size(); at += 2) set_bits(edges_[at], edges_[at + 1], true);
    edges_.clear();
}

uint32_t AddressSet::Chunk::next(uint32_t begin, uint32_t end, bool is_member) const {
    if (words_.empty()) {
        const auto edge = std::upper_bound(edges_.begin(), edges_.end(), begin);
        if ((edge - edges_.begin()) % 2 == is_member) return begin;
        return edge != edges_.end() ? std::min(*edge, end) : end;
    }
    for (uint32_t at = begin; at < end; at += kWordBits - at % kWordBits) {
        const uint64_t word = (is_member ? words_[at / kWordBits] : ~words_[at / kWordBits]) >> at % kWordBits;
        if (word != 0) return std::min<uint32_t>(end, at + std::countr_zero(word));
    }
    return end;
}

void AddressSet::add(uint64_t begin, uint64_t end) {
    while (begin < end) {
        const uint64_t start = begin - begin % Chunk::kSize, stop = std::min(end, start + Chunk::kSize);
        chunks_[start].set(begin - start, stop - start, true);
        begin = stop;
    }
}

void AddressSet::erase(uint64_t begin, uint64_t end) {
    if (begin >= end) return;
    for (auto next = chunks_.lower_bound(begin - begin % Chunk::kSize); next != chunks_.end() && next->first < end;) {
        auto& [start, chunk] = *next;
        const uint64_t stop = std::min(end, start + Chunk::kSize);
        chunk.set(std::max(begin, start) - start, stop - start, false);
        if (stop == end && !chunk.empty()) return;
        next = chunk.empty() ? chunks_.erase(next) : std::next(next);
    }
}

uint64_t AddressSet::next_member(uint64_t begin, uint64_t end) const {
    if (begin >= end) return end;
    for (auto next = chunks_.lower_bound(begin - begin % Chunk::kSize); next != chunks_.end() && next->first < end;
         ++next) {
        const auto& [start, chunk] = *next;
        const uint64_t stop = std::min(end, start + Chunk::kSize);
        const uint64_t found = start + chunk.next(std::max(begin, start) - start, stop - start, true);
        if (found < stop || stop == end) return found;
    }
    return end;
}

uint64_t AddressSet::next_gap(uint64_t begin, uint64_t end) const {
    while (begin < end) {
        const uint64_t start = begin - begin % Chunk::kSize, stop = std::min(end, start + Chunk::kSize);
        const auto chunk = chunks_.find(start);
        if (chunk != chunks_.end()) begin = start + chunk->second.next(begin - start, stop - start, false);
        if (begin < stop) break;
    }
    return begin;
}

std::optional<AddressRange> AddressSet::first_in(uint64_t begin, uint64_t end) const {
    const uint64_t first = next_member(begin, end);
    return first < end ? std::optional(AddressRange{first, next_gap(first, end)}) : std::nullopt;
}

}  // namespace davsim::model
