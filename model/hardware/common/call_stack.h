// The calls that the compiler could not inline. A site inside one ends at its function; this leads it on to the kernel.
#pragma once

#include <vector>

#include "model/hardware/common/task.h"

namespace davsim::model {

inline const isa::Site* join_sites(JoinedSites& joined, const isa::Site* inner, const isa::Site* outer) {
    if (inner == nullptr) return outer;
    const auto [entry, is_new] = joined.try_emplace({inner, outer}, *inner);
    if (is_new) entry->second.caller = join_sites(joined, inner->caller, outer);
    return &entry->second;
}

class CallStack {
public:
    explicit CallStack(JoinedSites& joined) : joined_(joined) {}

    size_t depth() const { return calls_.size(); }
    void enter(const isa::Site* whole_site) { calls_.push_back(whole_site); }
    void leave() { calls_.pop_back(); }
    const isa::Site* outermost() const { return calls_.empty() ? nullptr : calls_.front(); }

    const isa::Site* complete(const isa::Site* site) {
        return calls_.empty() ? site : join_sites(joined_, site, calls_.back());
    }

private:
    std::vector<const isa::Site*> calls_;
    JoinedSites& joined_;
};

}  // namespace davsim::model
