// The last accesses that threads have made to one page.
#pragma once

#include <array>
#include <bit>
#include <memory>

#include "model/observers/checks/page_table.h"
#include "model/observers/checks/sync/thread_order.h"

namespace davsim::model {

// A cell stands for as many bytes as the narrowest access so far, and a plane takes memory once it is used. So an
// array of floats that is only read costs at most about its own size.
class ShadowPage {
public:
    // Of the reads and updates since the write, the latest is kept, and the one that is the least ordered before it.
    enum Plane : uint8_t { kWrite, kValue, kRead, kOtherRead, kUpdate, kOtherUpdate, kPlanes };

    struct Cells {
        uint32_t first, last;
    };

    Cells cells_of(uint64_t place, uint64_t bytes) const {
        const uint32_t offset = place % kPageBytes;
        return {offset >> shift_, static_cast<uint32_t>((offset + bytes - 1) >> shift_)};
    }
    uint32_t cell_bytes() const { return 1U << shift_; }
    // Splits the cells, until these bytes make whole ones.
    void fit(uint64_t place, uint64_t bytes) {
        unfold();
        if (((place | bytes) & (cell_bytes() - 1)) != 0) [[unlikely]]
            split(std::countr_zero(place | bytes));
    }

    // Most pages of an input are read once, by whole warps. Such reads are *folded* into a word for each warp. False if
    // this one, of `bytes` for each lane in turn, cannot be. The page must not have been written.
    bool fold_read(uint64_t place, uint32_t bytes, ThreadAccess first_lane) {
        if (has(kRead) || !std::has_single_bit(bytes) || place % (uint64_t{bytes} * isa::kWarpLanes) != 0) return false;
        if (!folded_ && bytes < cell_bytes()) shift_ = std::countr_zero(bytes);
        if (bytes != cell_bytes()) return false;
        if (!folded_) folded_ = std::make_unique<uint32_t[]>((kPageBytes >> shift_) / isa::kWarpLanes);
        ThreadAccess& read = folded_[cells_of(place, bytes).first / isa::kWarpLanes];
        if (read != 0) return false;
        read = first_lane;
        return true;
    }
    // Before the planes are used.
    void unfold() {
        if (!folded_) [[likely]]
            return;
        const Values folded = std::move(folded_);
        for (uint32_t cell = 0; cell < kPageBytes >> shift_; ++cell) {
            const ThreadAccess first_lane = folded[cell / isa::kWarpLanes];
            if (first_lane != 0) at(kRead, cell) = first_lane + cell % isa::kWarpLanes;
        }
    }

    bool has(Plane plane) const { return planes_[plane] != nullptr; }
    uint32_t get(Plane plane, uint32_t cell) const { return has(plane) ? planes_[plane][cell] : 0; }
    uint32_t& at(Plane plane, uint32_t cell) {
        if (!has(plane)) [[unlikely]]
            planes_[plane] = new_plane(shift_);
        return planes_[plane][cell];
    }
    void clear(Plane plane, uint32_t cell) {
        if (has(plane)) planes_[plane][cell] = 0;
    }
    void prefetch(Plane plane, uint64_t place) const {
        if (has(plane)) __builtin_prefetch(&planes_[plane][place % kPageBytes >> shift_]);
    }

    uint32_t call = 0;       // the latest to come here
    bool shared = false;     // by the calls of several blocks or cores
    bool written = false;    // by a thread
    bool has_pipes = false;  // other accesses than those of threads may have come here
    bool contested = false;  // and `call` must look at them
    bool reviewed = false;   // `contested` is up to date

private:
    using Values = std::unique_ptr<uint32_t[]>;

    static Values new_plane(uint32_t shift) { return std::make_unique<uint32_t[]>(kPageBytes >> shift); }

    void split(uint32_t shift) {
        for (Values& plane : planes_) {
            if (!plane) continue;
            Values finer = new_plane(shift);
            for (uint32_t cell = 0; cell < kPageBytes >> shift; ++cell) finer[cell] = plane[cell >> (shift_ - shift)];
            plane = std::move(finer);
        }
        shift_ = shift;
    }

    uint8_t shift_ = 5;
    std::array<Values, kPlanes> planes_;
    Values folded_;
};

}  // namespace davsim::model
