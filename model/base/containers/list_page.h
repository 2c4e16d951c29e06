// One page of a ListMap.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace davsim::model {

// The lists are the rows of a table, padded with T{} to the longest. At first a row stands for a run of offsets, which
// is found by search. Once the runs are many and short, the page turns into a grid: a row stands for a cell of the
// largest size that no run has cut, and is found by a shift. So an array of floats takes one row for each.
template <typename T>
class ListPage {
public:
    static constexpr uint32_t kSize = 1 << 14;
    using List = std::span<const T>;

    struct Run {
        List list;  // valid until the page changes
        uint32_t end;
    };

    List at(uint32_t offset) const { return list_in(index_of(offset)); }

    // As far as the list at `begin` goes on, up to `limit`.
    Run run_at(uint32_t begin, uint32_t limit) const {
        const size_t index = index_of(begin);
        if (!is_grid_) return {list_in(index), index < ends_.size() ? std::min<uint32_t>(ends_[index], limit) : limit};
        size_t next = index + 1;
        while (next << shift_ < limit && are_equal(index, next)) ++next;
        return {list_in(index), std::min<uint32_t>(next << shift_, limit)};
    }

    void assign(uint32_t begin, uint32_t end, List list) {
        if (end - begin == kSize) return reset(list);
        if (list.size() > width_) widen(list.size());
        const auto shift = std::min<uint8_t>(shift_, std::countr_zero(begin | end));
        if (is_grid_ ? shift < shift_ : is_crowded(end - begin, shift)) make_grid(shift);
        shift_ = shift;
        if (!is_grid_) return replace_runs(begin, end, list);
        for (size_t cell = begin >> shift; cell < end >> shift; ++cell) put(cell, list);
    }

    void prefetch(uint32_t offset) const {
        if (is_grid_) __builtin_prefetch(table_.data() + index_of(offset) * width_);
    }

    // With repeats and padding.
    List values() const { return table_; }

private:
    size_t rows() const { return is_grid_ ? kSize >> shift_ : ends_.size() + 1; }
    size_t index_of(uint32_t offset) const {
        return is_grid_ ? offset >> shift_ : std::ranges::upper_bound(ends_, offset) - ends_.begin();
    }
    List row(size_t index) const { return {table_.data() + index * width_, width_}; }
    auto start_of(size_t index) { return table_.begin() + index * width_; }
    bool are_equal(size_t one, size_t other) const { return std::ranges::equal(row(one), row(other)); }

    List list_in(size_t index) const {
        List list = row(index);
        while (!list.empty() && list.back() == T{}) list = list.first(list.size() - 1);
        return list;
    }

    void put(size_t index, List list) {
        for (size_t at = 0; at < width_; ++at) table_[index * width_ + at] = at < list.size() ? list[at] : T{};
    }

    void reset(List list) {
        if (is_grid_) *this = {};
        ends_.clear();
        table_.assign(list.begin(), list.end());
        width_ = list.size();
        shift_ = std::countr_zero(kSize);
    }

    [[gnu::noinline]] void widen(size_t least) {
        const size_t width = std::max<size_t>(least, width_ + width_ / 4);
        std::vector<T> wider(rows() * width);
        for (size_t index = 0; index < rows(); ++index) std::ranges::copy(row(index), &wider[index * width]);
        table_ = std::move(wider);
        width_ = width;
    }

    // Runs of a few cells will soon outgrow the grid. Longer ones stay until it gets slow to insert one.
    bool is_crowded(uint32_t length, uint8_t shift) const {
        constexpr size_t kFewRuns = 64, kMostRuns = 512, kFewCells = 4, kCellsForEachRun = 32;
        if (rows() < kFewRuns) return false;
        return rows() >= kMostRuns || (length >> shift <= kFewCells && rows() * kCellsForEachRun >= kSize >> shift);
    }

    [[gnu::noinline]] void make_grid(uint8_t shift) {
        std::vector<T> grid;
        grid.reserve(size_t{kSize >> shift} * width_);
        for (uint32_t offset = 0; offset < kSize;) {
            const List values = row(index_of(offset));
            for (const uint32_t end = run_at(offset, kSize).end; offset < end; offset += 1 << shift) {
                for (const T& value : values) grid.push_back(value);
            }
        }
        table_ = std::move(grid);
        ends_ = std::vector<uint16_t>();
        is_grid_ = true;
    }

    // Neighbouring runs always differ.
    void replace_runs(uint32_t begin, uint32_t end, List list) {
        const size_t index = cut(begin);
        join(index, cut(end) - 1);
        put(index, list);
        if (index + 1 < rows() && are_equal(index, index + 1)) join(index, index + 1);
        if (index > 0 && are_equal(index - 1, index)) join(index - 1, index);
    }

    // Gives the run that now starts there.
    size_t cut(uint32_t offset) {
        if (offset == kSize) return rows();
        const size_t index = index_of(offset);
        if (offset == (index > 0 ? ends_[index - 1] : 0)) return index;
        ends_.insert(ends_.begin() + index, offset);
        table_.resize(table_.size() + width_);
        std::copy_backward(start_of(index), table_.end() - width_, table_.end());
        return index + 1;
    }

    // The first takes in the others.
    void join(size_t first, size_t last) {
        ends_.erase(ends_.begin() + first, ends_.begin() + last);
        table_.erase(start_of(first + 1), start_of(last + 1));
    }

    std::vector<T> table_;
    std::vector<uint16_t> ends_;  // of all runs but the last
    uint32_t width_ = 0;
    uint8_t shift_ = std::countr_zero(kSize);
    bool is_grid_ = false;
};

}  // namespace davsim::model
