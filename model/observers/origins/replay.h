// Gives the data that a History lacks. It runs again just those effects that may have had a part in some bytes of GM,
// on memories of its own, and then takes them back one by one.
#pragma once

#include "model/observers/origins/history.h"

namespace davsim::model::origins {

class Replay {
public:
    Replay(const Settings& settings, History& history, uint64_t address, uint64_t bytes);
    Replay(const Replay&) = delete;
    Replay& operator=(const Replay&) = delete;
    ~Replay();

    // False if taking them back would need more than History::kMostBytes. Nothing has run then.
    bool fits() const { return fits_; }
    // The index of the last effect that has not been taken back.
    std::optional<size_t> last() const;
    void take_back();

    std::byte* at(CoreId core, isa::Memory memory, uint64_t address);
    std::span<std::byte> ub_of(CoreId core);

private:
    struct Done {
        size_t effect;
        std::vector<std::byte> overwritten;
    };

    void run(size_t index);

    const Settings& settings_;
    History& history_;
    std::map<uint32_t, std::vector<std::byte>> on_chip_;  // by MemoryId
    isa::RegisterFile registers_;
    std::vector<Done> done_;
    bool fits_ = true;
};

}  // namespace davsim::model::origins
