// The chain of causes that leads from the start of a launch to some event. That of its end is the critical path.
#pragma once

#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <boost/smart_ptr/intrusive_ref_counter.hpp>
#include <map>
#include <memory>
#include <vector>

#include "model/observers/profile/profile.h"

namespace davsim::model {

// Chains share their beginnings, and a long one is folded into totals, so that memory stays bounded.
class CauseChain {
public:
    using Part = std::pair<uint32_t, Cause>;  // an instruction, and what it spent the time on

    // The parts add up to this.
    Cycles end() const { return end_; }

    // Goes on to `end`, if that is later.
    CauseChain until(Cycles end, uint32_t pipe, Part part) const;

    struct Sums {
        std::map<Part, Cycles> parts;
        std::map<uint32_t, Cycles> pipes;
    };
    Sums sums() const;
    // Empty if it has been folded.
    std::vector<CriticalSpan> spans() const;

private:
    // Chains are copied several times for each instruction, and only ever on the model's thread.
    struct Link : boost::intrusive_ref_counter<Link, boost::thread_unsafe_counter> {
        ~Link();

        uint16_t pipe = 0;
        uint16_t depth = 0;
        Part part;
        boost::intrusive_ptr<const Link> before;
        std::unique_ptr<const Sums> folded;  // all up to `end`, in place of the rest
        Cycles end = 0;
    };

    boost::intrusive_ptr<const Link> last_;
    Cycles end_ = 0;  // that of the link, which is seldom in the host's cache
};

}  // namespace davsim::model
