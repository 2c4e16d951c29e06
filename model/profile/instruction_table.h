// Numbers and names the instructions that a launch runs.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "model/pipes/command.h"
#include "model/profile/profile.h"

namespace davsim::model {

class InstructionTable {
public:
    uint32_t of(isa::Pipe pipe, const Command& command);
    // What S does between commands. A null site is the start or the end of a block.
    uint32_t of_scalar(const isa::Site* site, std::string_view name);

    // With no figures yet.
    const std::vector<InstructionProfile>& rows() const { return rows_; }

private:
    struct Key {
        const isa::Site* site;
        isa::Pipe pipe;
        std::string_view name;
        uint32_t operand;

        bool operator==(const Key&) const = default;
    };

    struct Hash {
        size_t operator()(const Key& key) const {
            return reinterpret_cast<size_t>(key.site) + size_t{key.operand} * 257 + key.name.size();
        }
    };

    template <typename Describe>
    uint32_t find(const Key& key, Describe detail);

    std::unordered_map<Key, uint32_t, Hash> by_key_;
    std::map<std::string, uint32_t> by_place_;  // cores may have different sites for one place
    std::vector<InstructionProfile> rows_;
};

// What a pipe is stalled by while this command stands at the head of its queue.
std::string_view stall_cause(const Command& command, const Postings& postings);

}  // namespace davsim::model
