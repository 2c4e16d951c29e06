// The chain of causes that leads from the start of a launch to some event. That of its end is the critical path.
#pragma once

#include <array>
#include <boost/container/flat_map.hpp>
#include <boost/pool/pool.hpp>
#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <memory>
#include <span>
#include <vector>

#include "model/observers/profile/profile.h"

namespace davsim::model {

// Chains share their beginnings, and a long one is folded into totals, so that memory stays bounded.
class CauseChain {
    struct Link;

public:
    using Part = std::pair<uint32_t, Cause>;  // an instruction, and what it spent the time on

    // Has the memory of a launch's chains, and must outlive them.
    class Pool {
        friend CauseChain;
        boost::pool<> links_{sizeof(Link), 1024};
    };

    CauseChain() = default;

    // The parts add up to this.
    Cycles end() const { return end_; }

    // Goes on to `end`, if that is later.
    void extend(Pool& pool, Cycles end, uint32_t pipe, Part part) {
        if (end <= end_) return;
        if (!last_ || !last_->has_room_after(end_)) add_link(pool, pipe);
        last_->steps[last_->size++] = {end_ = end, part.first, static_cast<uint16_t>(pipe), part.second};
    }

    struct Sums {
        boost::container::flat_map<Part, Cycles> parts;
        boost::container::flat_map<uint32_t, Cycles> pipes;
    };
    Sums sums() const;
    // Empty if it is too long to keep in order.
    std::vector<CriticalSpan> spans() const;

private:
    struct Step {
        Cycles end;
        uint32_t instruction;
        uint16_t pipe;
        Cause cause;
    };

    // It has several steps, since a walk along a chain misses the host's cache at each link. The first chain to go on
    // from its last step does so in place, and the others' ends tell how much of it is theirs.
    struct Link {
        static constexpr size_t kSteps = 5;

        bool has_room_after(Cycles end) const { return size < kSteps && steps[size - 1].end == end; }
        std::span<const Step> steps_until(Cycles end) const;
        void destroy();

        // Chains are copied several times for each instruction, and only ever on the model's thread.
        friend void intrusive_ptr_add_ref(Link* link) { ++link->holders; }
        friend void intrusive_ptr_release(Link* link) {
            if (--link->holders == 0) link->destroy();
        }

        Pool& pool;
        boost::intrusive_ptr<Link> before;
        Cycles start;
        uint64_t earlier_steps;  // folded or not
        uint8_t number;          // one more than that of the link before
        uint8_t size = 0;
        uint32_t holders = 0;
        std::unique_ptr<const Sums> folded = nullptr;  // all up to `start`, in place of the links before
        std::array<Step, kSteps> steps = {};
    };

    CauseChain(boost::intrusive_ptr<Link> last, Cycles end) : last_(std::move(last)), end_(end) {}

    uint64_t length() const { return last_ ? last_->earlier_steps + last_->steps_until(end_).size() : 0; }
    void add_link(Pool& pool, uint32_t pipe);
    // Calls `visit(step, start)` from the last step back to the first that is not folded.
    template <typename Visit>
    void walk(Visit visit) const;

    boost::intrusive_ptr<Link> last_;
    Cycles end_ = 0;
};

}  // namespace davsim::model
