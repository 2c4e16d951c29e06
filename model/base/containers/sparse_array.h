// An array with an element for every 64-bit index, of which only the neighbourhoods in use take memory.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <unordered_map>

namespace davsim::model {

// Each element starts as T{}, and never moves.
template <typename T, size_t kChunk>
class SparseArray {
public:
    SparseArray() = default;
    SparseArray(const SparseArray&) = delete;
    SparseArray& operator=(const SparseArray&) = delete;

    T& operator[](uint64_t index) {
        const uint64_t number = index / kChunk;
        Recent& recent = recent_[number * kGoldenRatio >> (64 - kRecentBits)];
        if (recent.number != number) [[unlikely]]
            recent = {number, &chunks_[number]};
        return (*recent.chunk)[index % kChunk];
    }

    // Visits all that have been asked for, and some others, in no order.
    template <typename Visit>
    void for_each(Visit visit) const {
        for (const auto& [number, chunk] : chunks_) {
            for (const T& element : chunk) visit(element);
        }
    }

private:
    static constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15, kRecentBits = 10;
    using Chunk = std::array<T, kChunk>;

    struct Recent {
        uint64_t number = UINT64_MAX;
        Chunk* chunk = nullptr;
    };

    std::unordered_map<uint64_t, Chunk> chunks_;
    std::array<Recent, 1 << kRecentBits> recent_;
};

}  // namespace davsim::model
