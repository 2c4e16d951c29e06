#include "model/observers/checks/hosts/byte_set.h"

#include <tuple>
#include <utility>

#include "model/base/chip/runs.h"
#include "model/observers/checks/run_shape.h"

namespace davsim::model {

bool ByteSet::Precedes::operator()(const isa::Region& one, const isa::Region& other) const {
    if (one.address != other.address) return one.address < other.address;
    if (one.bytes != other.bytes) return one.bytes < other.bytes;
    return std::ranges::lexicographical_compare(one.repeats, other.repeats, [](const auto& a, const auto& b) {
        return std::tie(a.count, a.stride) < std::tie(b.count, b.stride);
    });
}

void ByteSet::add(const isa::Region& region, uint32_t core) {
    constexpr size_t kMostListed = 1 << 15;  // about 5 MB
    const AddressRange range{region.address, region.address + region.extent()};
    hull_ = {std::min(hull_.begin, range.begin), std::max(hull_.end, range.end)};
    if (range.size() != region.bytes) {
        listed_.insert(region);
        if (listed_.size() == kMostListed) runs();
        return;
    }
    if (core >= growing_.size()) growing_.resize(core + 1);
    AddressRange& run = growing_[core];
    if (range.begin <= run.end && run.begin <= range.end) {
        run = {std::min(run.begin, range.begin), std::max(run.end, range.end)};
    } else {
        runs_.add(run.begin, run.end);
        run = range;
    }
}

ByteBitmap& ByteSet::bitmap(AddressRange allocation, AddressRange hull) {
    hull_ = {std::min(hull_.begin, hull.begin), std::max(hull_.end, hull.end)};
    return bitmap_ ? *bitmap_ : bitmap_.emplace(allocation.begin, allocation.size());
}

const AddressSet& ByteSet::runs() const {
    const auto add_run = [&](uint64_t address, uint64_t bytes) { runs_.add(address, address + bytes); };
    for (const AddressRange run : std::exchange(growing_, {})) add_run(run.begin, run.size());
    for (auto next = listed_.begin(); next != listed_.end();) {
        isa::Region columns = *next;
        while (++next != listed_.end()) {
            const std::optional<isa::Region> wider = joined(columns, *next);
            if (!wider) break;
            columns = *wider;
        }
        for_each_run(columns, add_run);
    }
    listed_.clear();
    if (const auto bitmap = std::exchange(bitmap_, {})) bitmap->for_each_run(hull_.begin, hull_.end, add_run);
    return runs_;
}

std::optional<AddressRange> ByteSet::first_common(const ByteSet& other) const {
    if (!hull_.overlaps(other.hull_)) return std::nullopt;
    const AddressSet &own = runs(), &theirs = other.runs();
    const uint64_t end = other.hull_.end;
    for (auto run = own.first_in(other.hull_.begin, end); run; run = own.first_in(run->end, end)) {
        if (const auto common = theirs.first_in(run->begin, run->end)) return common;
    }
    return std::nullopt;
}

}  // namespace davsim::model
