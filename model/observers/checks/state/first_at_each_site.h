// What followers find on several threads, kept as if they had run in the order of simulated time.
#pragma once

#include <algorithm>
#include <mutex>
#include <optional>
#include <vector>

#include "davsim/site.h"
#include "isa/vector/program.h"

namespace davsim::model {

// Sees one call, perhaps beside the followers of other calls.
class Follower : public isa::VectorWatcher {
public:
    void barrier(isa::Barrier /*barrier*/) override {}

    uint64_t turn = 0;  // of the call, among all that the check follows
};

// `Found` has a `site`.
template <typename Found>
class FirstAtEachSite {
public:
    // One follower's part.
    class Search {
    public:
        Search(FirstAtEachSite& all, const Follower& follower) : all_(all), follower_(follower) {}

        // False if nothing that it could find there would be the first.
        bool is_open(const isa::Site* site) {
            if (!closed_) closed_ = all_.sites_before(follower_.turn);
            return std::ranges::find(*closed_, site) == closed_->end();
        }

        void add(Found found) {
            if (!is_open(found.site) || !closed_) return;
            closed_->push_back(found.site);
            all_.add({follower_.turn, closed_->size(), std::move(found)});
        }

    private:
        FirstAtEachSite& all_;
        const Follower& follower_;
        std::optional<std::vector<const isa::Site*>> closed_;
    };

    // Once all followers have run.
    std::vector<Found> in_order() {
        std::ranges::sort(entries_, {}, [](const Entry& entry) { return std::pair(entry.turn, entry.place); });
        std::vector<Found> all;
        all.reserve(entries_.size());
        for (const Entry& entry : entries_) all.push_back(entry.found);
        return all;
    }

private:
    struct Entry {
        uint64_t turn;
        size_t place;  // rises within a turn
        Found found;
    };

    std::vector<const isa::Site*> sites_before(uint64_t turn) {
        const std::lock_guard lock(mutex_);
        std::vector<const isa::Site*> sites;
        for (const Entry& entry : entries_) {
            if (entry.turn < turn) sites.push_back(entry.found.site);
        }
        return sites;
    }

    void add(Entry entry) {
        const std::lock_guard lock(mutex_);
        const auto known =
            std::ranges::find_if(entries_, [&](const Entry& each) { return each.found.site == entry.found.site; });
        if (known == entries_.end()) return entries_.push_back(std::move(entry));
        if (entry.turn < known->turn) *known = std::move(entry);
    }

    std::mutex mutex_;
    std::vector<Entry> entries_;
};

}  // namespace davsim::model
