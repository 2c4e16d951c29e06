// The columns or tiles of a matrix, each as one entry however many rows it has.
#pragma once

#include <map>

#include "model/observers/checks/run_shape.h"

namespace davsim::model {

// A *strip* is some neighbouring bytes in each of some neighbouring rows. All have the pitch of the first, and no two
// overlap. That is easy to tell as long as those that share a column have the same columns.
template <typename T>
class Strips {
public:
    // The value of the strip that has just these bytes, which starts as T{}. Null if there can be none.
    T* at(uint64_t matrix, const isa::Region& region) {
        const RunShape runs = shape_of(region);
        const uint64_t pitch = strips_.empty() ? runs.stride : pitch_;
        if (pitch == 0 || !runs.is_even || (runs.count > 1 && runs.stride != pitch) || region.address < matrix)
            return nullptr;
        const Corner corner{(region.address - matrix) % pitch, (region.address - matrix) / pitch};
        const Size size{runs.bytes, runs.count};
        if (corner.column + size.bytes > pitch) return nullptr;

        const auto next = strips_.lower_bound(corner);
        if (next != strips_.end() && next->first == corner)
            return next->second.size == size ? &next->second.value : nullptr;
        if (next != strips_.end() && !precedes(corner, size, next->first, next->second.size)) return nullptr;
        if (next != strips_.begin()) {
            const auto& [previous, strip] = *std::prev(next);
            if (!precedes(previous, strip.size, corner, size)) return nullptr;
        }
        if (strips_.size() > kFew + rows_ / kLeastMeanRows) return nullptr;
        pitch_ = pitch;
        rows_ += size.rows;
        return &strips_.emplace_hint(next, corner, Strip{region.address, size})->second.value;
    }

    // Calls `visit(address, bytes, value)` for each row of each.
    template <typename Visit>
    void for_each_row(Visit visit) const {
        for (const auto& [corner, strip] : strips_) {
            for (uint64_t row = 0; row < strip.size.rows; ++row)
                visit(strip.address + row * pitch_, strip.size.bytes, strip.value);
        }
    }

    template <typename Visit>
    void for_each_value(Visit visit) const {
        for (const auto& [corner, strip] : strips_) visit(strip.value);
    }

private:
    // Many short ones would take more memory than their elements do one by one.
    static constexpr uint64_t kFew = 1024, kLeastMeanRows = 8;

    struct Corner {
        uint64_t column, row;

        auto operator<=>(const Corner&) const = default;
    };

    struct Size {
        uint64_t bytes, rows;

        bool operator==(const Size&) const = default;
    };

    struct Strip {
        uint64_t address;
        Size size;
        T value = {};
    };

    // Whether the first lies left of the second, or right above it.
    static bool precedes(Corner first, Size size, Corner second, Size second_size) {
        if (first.column != second.column) return first.column + size.bytes <= second.column;
        return size.bytes == second_size.bytes && first.row + size.rows <= second.row;
    }

    std::map<Corner, Strip> strips_;
    uint64_t pitch_ = 0, rows_ = 0;
};

}  // namespace davsim::model
