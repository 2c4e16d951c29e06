// Warns when the host reads back bytes of an output that nothing has written.
#pragma once

#include <set>

#include "model/observers/checks/hosts/stream_work.h"

namespace davsim::model {

class PartialOutputs {
public:
    void allocated(const HostBuffer& buffer);
    void freed(const HostBuffer& buffer) { outputs_.erase(buffer.address); }
    // After a launch that was cut short, missing bytes are only a symptom.
    void excuse_all() { outputs_.clear(); }

    // Takes each piece of work as it finishes.
    std::optional<Finding> follow(const std::shared_ptr<const StreamWork>& work);

private:
    // An allocation that is not yet all written, and that no kernel has read, as one would a workspace.
    struct Output {
        HostBuffer buffer;
        uint64_t launches_before;
        AddressSet unwritten = {};
        std::optional<AddressSet> missing = std::nullopt;  // the same without padding, once it has been asked for
        std::set<std::pair<uint64_t, uint64_t>> row_pitches = {};
        bool copied_to = false;
        std::shared_ptr<const StreamWork> writer = nullptr;  // the last launch that wrote to it
        FindingSite store = {};  // the kernel's binary may be unloaded before the host reads
    };

    static void write(Output& output, const std::shared_ptr<const StreamWork>& work, const BufferUse& use);
    static AddressSet without_padding(const Output& output);
    std::optional<Finding> read_back(Output& output, const StreamWork& copy, const BufferUse& use) const;

    std::map<uint64_t, Output> outputs_;  // by address
    uint64_t launches_ = 0;
    std::shared_ptr<const StreamWork> last_launch_;
};

}  // namespace davsim::model
