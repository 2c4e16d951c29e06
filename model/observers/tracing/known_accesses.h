// The accesses of the vector functions whose calls all make the same, and those of each call of a SIMT function.
#pragma once

#include <memory>
#include <span>
#include <unordered_map>

#include "model/base/events/vector_function.h"
#include "model/observers/tracing/thread_reach.h"

namespace davsim::model {

struct ThreadBlock;

class KnownAccesses {
public:
    // Null until a call has been traced.
    const VectorAccesses* of(const VectorFunction& function) const {
        const auto found = entries_.find(&function);
        return found != entries_.end() ? &found->second.accesses : nullptr;
    }

    const VectorAccesses& add(const std::shared_ptr<const VectorFunction>& function, VectorAccesses accesses) {
        if (entries_.size() >= next_sweep_) {
            std::erase_if(entries_, [](const auto& entry) { return entry.second.function.expired(); });
            next_sweep_ = 2 * entries_.size() + kLeastSweep;
        }
        return entries_.insert_or_assign(function.get(), Entry{function, std::move(accesses)}).first->second.accesses;
    }

    // Only a launch that is profiled keeps these, for its advice.
    std::span<const ThreadReach> of(const ThreadBlock& block) const {
        const auto found = reaches_.find(&block);
        return found != reaches_.end() ? found->second : std::span<const ThreadReach>();
    }
    void add(const ThreadBlock& block, std::vector<ThreadReach> reaches) { reaches_[&block] = std::move(reaches); }

private:
    static constexpr size_t kLeastSweep = 256;

    struct Entry {
        std::weak_ptr<const VectorFunction> function;  // it shares their allocation, so no other can take its address
        VectorAccesses accesses;
    };

    std::unordered_map<const VectorFunction*, Entry> entries_;
    std::unordered_map<const ThreadBlock*, std::vector<ThreadReach>> reaches_;
    size_t next_sweep_ = kLeastSweep;
};

}  // namespace davsim::model
