// One set or release, on its way from the pipe that makes it to the waits that it ends.
#pragma once

#include <boost/container/small_vector.hpp>
#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <deque>
#include <vector>

#include "davsim/site.h"
#include "model/base/chip/core_id.h"
#include "model/base/chip/cycles.h"

namespace davsim::model {

struct Signal {
    PipeId from;
    const isa::Site* site;
    Cycles cycle;   // in which it takes effect
    uint32_t slot;  // small, and no other live signal of the launch has it
};

// What an observer has to say about each live signal.
template <typename T>
class BySignal {
public:
    T& operator[](const Signal& signal) {
        if (signal.slot >= values_.size()) values_.resize(signal.slot + 1);
        return values_[signal.slot];
    }

private:
    std::vector<T> values_;
};

// Makes a launch's signals, and must outlive them.
class SignalPool {
    struct Entry : Signal {
        SignalPool* pool;
        mutable uint32_t holders = 0;

        void give_back() const { pool->free_.push_back(slot); }
        friend void intrusive_ptr_add_ref(const Entry* entry) { ++entry->holders; }
        friend void intrusive_ptr_release(const Entry* entry) {
            if (--entry->holders == 0) entry->give_back();
        }
    };

public:
    using Handle = boost::intrusive_ptr<const Entry>;

    Handle make(PipeId from, const isa::Site* site, Cycles cycle) {
        if (free_.empty()) return &entries_.emplace_back(Entry{{from, site, cycle, uint32_t(entries_.size())}, this});
        const uint32_t slot = free_.back();
        free_.pop_back();
        return &(entries_[slot] = {{from, site, cycle, slot}, this});
    }

private:
    std::deque<Entry> entries_;
    std::vector<uint32_t> free_;
};

using SignalHandle = SignalPool::Handle;
// A cross-core count, or a buffer, may take several to come.
using Signals = boost::container::small_vector<SignalHandle, 2>;

}  // namespace davsim::model
