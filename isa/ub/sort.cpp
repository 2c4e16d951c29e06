// Sorts and merges of records: a score in the low 4 bytes and an index in the high 4. The greatest score comes first.
#include <fmt/format.h>

#include <cstring>
#include <numeric>

#include "isa/formats/types.h"
#include "isa/operation/sources.h"
#include "isa/ub/decoders.h"

namespace davsim::isa {
namespace {

constexpr Memory kUb{Space::UB};
constexpr uint64_t kRecordBytes = 8, kIndexBytes = 4, kGroup = 32, kMostRepeats = 255;
constexpr int kLists = 4, kLengthBits = 16;

// An integer in the order of the scores. The two zeros are equal, and NaN lies beyond the Inf of its sign.
int64_t rank_of(Type type, const std::byte* score) {
    uint32_t code = 0;
    std::memcpy(&code, score, bytes_of(type));
    const uint32_t sign = type == Type::F32 ? 0x80000000 : 0x8000;
    const int64_t magnitude = code & (sign - 1);
    return (code & sign) != 0 ? -magnitude : magnitude;
}

Type score_type(const Operands& operands, uint64_t code) {
    const auto type = static_cast<Type>(code);
    if (type != Type::F16 && type != Type::F32)
        operands.refuse(fmt::format("has {} scores, which must be f16 or f32", name_of(type)));
    return type;
}

std::byte greatest(const std::byte* marks, uint64_t count) { return *std::max_element(marks, marks + count); }

// Every score has a say in where each record goes.
void add_mark(std::byte* marks, uint64_t count, std::byte mark) {
    std::transform(marks, marks + count, marks, [mark](std::byte own) { return std::max(own, mark); });
}

class Sort final : public Operation {
public:
    void run(const Memories& memories) const override {
        order_.resize(repeats * kGroup);
        for (uint64_t first = 0; first < order_.size(); first += kGroup) {
            std::array<int64_t, kGroup> ranks{};
            for (uint64_t i = 0; i < kGroup; ++i) ranks[i] = rank_of(type, score(memories, first + i));
            const std::span group(&order_[first], kGroup);
            std::iota(group.begin(), group.end(), 0);
            std::ranges::sort(group, {}, [&](uint8_t i) { return std::pair(-ranks[i], i); });
            place_group(memories, first);
        }
    }

    bool learns_from_data() const override { return true; }

    void move_marks(const Memories& marks) const override {
        for (uint64_t first = 0; first < order_.size(); first += kGroup) {
            const std::byte mark = greatest(score(marks, first), kGroup * bytes_of(type));
            add_mark(place_group(marks, first), kGroup * kRecordBytes, mark);
        }
    }

    void find_sources(Sources& sources) const override {
        for (uint64_t i = 0; i < order_.size(); ++i) {
            const uint64_t from = i - i % kGroup + order_[i];
            const Place record{kUb, to + i * kRecordBytes};
            sources.moved(record, {kUb, scores + from * bytes_of(type)}, bytes_of(type));
            sources.moved(record + kIndexBytes, {kUb, indices + from * kIndexBytes}, kIndexBytes);
        }
    }

    uint64_t to = 0, scores = 0, indices = 0, repeats = 0;
    Type type = Type::None;

private:
    const std::byte* score(const Memories& memories, uint64_t i) const {
        return memories.at(kUb, scores + i * bytes_of(type));
    }

    std::byte* place_group(const Memories& memories, uint64_t first) const {
        std::array<std::byte, kGroup * kRecordBytes> records{};
        for (uint64_t i = 0; i < kGroup; ++i) {
            const uint64_t from = first + order_[first + i];
            std::byte* const record = &records[i * kRecordBytes];
            std::memcpy(record, score(memories, from), bytes_of(type));
            std::memcpy(record + kIndexBytes, memories.at(kUb, indices + from * kIndexBytes), kIndexBytes);
        }
        std::byte* const destination = memories.at(kUb, to + first * kRecordBytes);
        std::ranges::copy(records, destination);
        return destination;
    }

    mutable std::vector<uint8_t> order_;  // what run() found, within each group
};

class Merge final : public Operation {
public:
    struct List {
        uint64_t address = 0, length = 0;
    };

    void run(const Memories& memories) const override {
        sources_.clear();
        for (uint64_t repeat = 0; repeat < repeats; ++repeat) choose(memories, repeat * total() * kRecordBytes);
        place(memories);
        if (!stops_early || sources_.empty()) return;
        touched_ = {{}, {{kUb, to, sources_.size() * kRecordBytes}}};
        for (int i = 0; i < kLists; ++i) {
            const uint64_t seen = std::min(taken_[i] + 1, lists[i].length);
            if (seen > 0) touched_.reads.push_back({kUb, lists[i].address, seen * kRecordBytes});
        }
    }

    bool learns_from_data() const override { return true; }

    void move_marks(const Memories& marks) const override {
        place(marks);
        // A score cannot change the records that were written before it came to the head of its list.
        std::byte mark{};
        const auto see = [&](uint64_t address) {
            mark = std::max(mark, greatest(marks.at(kUb, address), bytes_of(type)));
        };
        for (uint64_t i = 0; i < sources_.size(); ++i) {
            const uint64_t offset = (i - i % total()) * kRecordBytes;
            if (i % total() == 0) mark = {};
            for (const List& list : lists) {
                if (i % total() == 0 && list.length > 0) see(list.address + offset);
            }
            add_mark(marks.at(kUb, to + i * kRecordBytes), kRecordBytes, mark);
            if (const Source source = sources_[i]; !source.last) see(source.address + kRecordBytes);
        }
    }

    void find_sources(Sources& sources) const override {
        for (uint64_t i = 0; i < sources_.size(); ++i)
            sources.moved({kUb, to + i * kRecordBytes}, {kUb, sources_[i].address}, kRecordBytes);
    }

    const Footprint& touched() const override { return touched_.writes.empty() ? footprint : touched_; }

    void report(SpecialRegisters& registers) const override {
        uint64_t& status = registers[SpecialRegister::MergeStatus] = 0;
        for (int i = 0; i < kLists; ++i) status |= taken_[i] << i * kLengthBits;
    }

    uint64_t total() const { return lists[0].length + lists[1].length + lists[2].length + lists[3].length; }

    uint64_t to = 0, repeats = 0;
    std::array<List, kLists> lists{};
    bool stops_early = false;
    Type type = Type::None;

private:
    struct Source {
        uint64_t address;
        bool last;  // of its list
    };

    // Of equal scores, the earlier list's comes first.
    void choose(const Memories& memories, uint64_t offset) const {
        taken_ = {};
        const auto head = [&](int i) { return lists[i].address + offset + taken_[i] * kRecordBytes; };
        for (uint64_t left = total(); left > 0; --left) {
            int best = 0;
            int64_t best_rank = INT64_MIN;
            for (int i = 0; i < kLists; ++i) {
                if (taken_[i] == lists[i].length) continue;
                if (const int64_t rank = rank_of(type, memories.at(kUb, head(i))); rank > best_rank) {
                    best = i;
                    best_rank = rank;
                }
            }
            sources_.push_back({head(best), taken_[best] + 1 == lists[best].length});
            ++taken_[best];
            if (stops_early && sources_.back().last) return;
        }
    }

    void place(const Memories& memories) const {
        for (uint64_t i = 0; i < sources_.size(); ++i) {
            std::memcpy(memories.at(kUb, to + i * kRecordBytes), memories.at(kUb, sources_[i].address), kRecordBytes);
        }
    }

    // What run() found.
    mutable std::vector<Source> sources_;
    mutable std::array<uint64_t, kLists> taken_{};
    mutable Footprint touched_;
};

}  // namespace

Decoded decode_sort(const Operands& operands) {
    const auto fields = operands.as<SortOperands>();
    operands.at_most(fields.repeats, kMostRepeats, "number of repeats");
    auto sort = std::make_unique<Sort>();
    sort->work.path = Path::Sort;
    sort->type = score_type(operands, fields.type);
    if (fields.repeats == 0) return sort;

    sort->to = operands.place(kUb, fields.to, kBlockBytes).address;
    sort->scores = operands.place(kUb, fields.scores, kBlockBytes).address;
    sort->indices = operands.place(kUb, fields.indices, kBlockBytes).address;
    sort->repeats = fields.repeats;
    const uint64_t count = fields.repeats * kGroup;
    sort->work.bytes = count * kRecordBytes;
    sort->footprint = {{{kUb, fields.scores, count * bytes_of(sort->type)}, {kUb, fields.indices, count * kIndexBytes}},
                       {{kUb, fields.to, sort->work.bytes}}};
    return sort;
}

Decoded decode_merge(const Operands& operands) {
    const auto fields = operands.as<MergeOperands>();
    operands.at_most(fields.repeats, kMostRepeats, "number of repeats");
    if (fields.in_use != 3 && fields.in_use != 7 && fields.in_use != 15)
        operands.refuse(fmt::format("has {} as its mask of lists, which must be 3, 7 or 15", fields.in_use));
    auto merge = std::make_unique<Merge>();
    merge->work.path = Path::Merge;
    merge->stops_early = fields.stops_early != 0;
    merge->type = score_type(operands, fields.type);
    for (int i = 0; i < kLists; ++i) {
        const uint64_t length =
            bit_field(fields.in_use, i, 1) * bit_field(fields.lengths, i * kLengthBits, kLengthBits);
        if (length > 0) merge->lists[i] = {operands.place(kUb, fields.lists[i], kRecordBytes).address, length};
    }
    const uint64_t bytes = fields.repeats * merge->total() * kRecordBytes;
    if (bytes == 0) return merge;

    merge->to = operands.place(kUb, fields.to, kBlockBytes).address;
    merge->repeats = fields.repeats;
    merge->work.bytes = bytes;
    merge->footprint.writes = {{kUb, merge->to, bytes}};
    const Merge::List first = merge->lists[0];
    for (int i = 0; i < kLists; ++i) {
        const Merge::List list = merge->lists[i];
        const bool follows =
            list.length == first.length && list.address == first.address + i * first.length * kRecordBytes;
        operands.require(fields.repeats == 1 || (follows && !merge->stops_early),
                         "repeats, which needs four lists of one length that follow each other, and no early stop");
        if (list.length == 0) continue;
        const Region region = simplified({kUb,
                                          list.address,
                                          list.length * kRecordBytes,
                                          {{{static_cast<uint32_t>(fields.repeats), merge->total() * kRecordBytes}}}});
        operands.require(region.address >= merge->to + bytes || region.address + region.extent() <= merge->to,
                         "writes over a list that it reads");
        merge->footprint.reads.push_back(region);
    }
    return merge;
}

}  // namespace davsim::isa
