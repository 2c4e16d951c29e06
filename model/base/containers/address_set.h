// A set of addresses that is compact and quick whether they come in long runs or are scattered.
#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace davsim::model {

// Half open.
struct AddressRange {
    uint64_t begin = 0, end = 0;

    uint64_t size() const { return end - begin; }
    bool overlaps(AddressRange other) const { return begin < other.end && other.begin < end; }
    bool operator==(const AddressRange&) const = default;
};

class AddressSet {
public:
    void add(uint64_t begin, uint64_t end);
    void erase(uint64_t begin, uint64_t end);

    bool empty() const { return chunks_.empty(); }
    bool any_in(uint64_t begin, uint64_t end) const { return next_member(begin, end) < end; }
    // The first run of members, cut to the range.
    std::optional<AddressRange> first_in(uint64_t begin, uint64_t end) const;

    // Calls `visit(run)` for each.
    template <typename Visit>
    void for_each(uint64_t begin, uint64_t end, Visit visit) const {
        for (auto run = first_in(begin, end); run; run = first_in(run->end, end)) visit(*run);
    }

private:
    // Keeps the edges of its runs while they are few, and then a bit for each offset.
    class Chunk {
    public:
        static constexpr uint32_t kSize = 1 << 20;

        bool empty() const { return edges_.empty() && occupied_words_ == 0; }
        void set(uint32_t begin, uint32_t end, bool is_member);
        // `end` if there is none.
        uint32_t next(uint32_t begin, uint32_t end, bool is_member) const;

    private:
        void set_edges(uint32_t begin, uint32_t end, bool is_member);
        void set_bits(uint32_t begin, uint32_t end, bool is_member);
        void make_bitmap();

        boost::container::small_vector<uint32_t, 6> edges_;  // a begin, an end, a begin, and so on
        std::vector<uint64_t> words_;
        uint32_t occupied_words_ = 0;
    };

    // Both give `end` if there is none.
    uint64_t next_member(uint64_t begin, uint64_t end) const;
    uint64_t next_gap(uint64_t begin, uint64_t end) const;

    std::map<uint64_t, Chunk> chunks_;  // by their first address; none is empty
};

}  // namespace davsim::model
