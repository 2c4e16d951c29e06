#include "model/observers/checks/hosts/byte_set.h"

#include <tuple>
#include <utility>

#include "model/base/chip/runs.h"

namespace davsim::model {

bool ByteSet::Precedes::operator()(const isa::Region& one, const isa::Region& other) const {
    if (one.address != other.address) return one.address < other.address;
    if (one.bytes != other.bytes) return one.bytes < other.bytes;
    return std::ranges::lexicographical_compare(one.repeats, other.repeats, [](const auto& a, const auto& b) {
        return std::tie(a.count, a.stride) < std::tie(b.count, b.stride);
    });
}

void ByteSet::add(const isa::Region& region) {
    constexpr size_t kMostListed = 1 << 15;  // about 5 MB
    const AddressRange range{region.address, region.address + region.extent()};
    hull_ = {std::min(hull_.begin, range.begin), std::max(hull_.end, range.end)};
    if (range.size() != region.bytes) {
        listed_.insert(region);
        if (listed_.size() == kMostListed) runs();
    } else if (range.begin >= growing_.begin && range.begin <= growing_.end) {
        growing_.end = std::max(growing_.end, range.end);
    } else {
        const AddressRange done = std::exchange(growing_, range);
        if (done.size() > 0) runs_.assign(done.begin, done.end, true);
    }
}

ByteBitmap& ByteSet::bitmap(AddressRange allocation, AddressRange hull) {
    hull_ = {std::min(hull_.begin, hull.begin), std::max(hull_.end, hull.end)};
    return bitmap_ ? *bitmap_ : bitmap_.emplace(allocation.begin, allocation.size());
}

const RangeMap<bool>& ByteSet::runs() const {
    const auto add_run = [&](uint64_t address, uint64_t bytes) { runs_.assign(address, address + bytes, true); };
    if (const AddressRange run = std::exchange(growing_, {}); run.size() > 0) add_run(run.begin, run.size());
    for (const isa::Region& region : std::exchange(listed_, {})) for_each_run(region, add_run);
    if (const auto bitmap = std::exchange(bitmap_, {})) bitmap->for_each_run(hull_.begin, hull_.end, add_run);
    return runs_;
}

std::optional<AddressRange> ByteSet::first_common(const ByteSet& other) const {
    if (!hull_.overlaps(other.hull_)) return std::nullopt;
    std::optional<AddressRange> first;
    const RangeMap<bool>& theirs = other.runs();
    runs().for_each(other.hull_.begin, other.hull_.end, [&](uint64_t from, uint64_t to, bool) {
        if (first) return;
        theirs.for_each(from, to, [&](uint64_t begin, uint64_t end, bool) {
            if (!first) first = {begin, end};
        });
    });
    return first;
}

}  // namespace davsim::model
