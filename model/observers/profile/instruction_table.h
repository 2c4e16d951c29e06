// Numbers and names the instructions that a launch runs.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "model/base/events/command.h"
#include "model/observers/profile/profile.h"

namespace davsim::model {

class InstructionTable {
public:
    uint32_t of(isa::Pipe pipe, const Command& command);
    // The copy, product or function that has been issued there.
    std::optional<uint32_t> of_work(isa::Pipe pipe, const isa::Site* site) const;
    // What S does between commands. A null site is the end of a block.
    uint32_t of_block_start();
    uint32_t of_scalar_code(const isa::Site* site);
    uint32_t of_scalar_wait(const isa::Site* site);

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
            constexpr size_t kGoldenRatio = 0x9E3779B97F4A7C15;
            return (reinterpret_cast<size_t>(key.site) + size_t{key.operand} * 257 + key.name.size()) * kGoldenRatio;
        }
    };

    struct Recent {
        Key key = {};
        uint32_t index = 0;
    };
    static constexpr int kRecentBits = 8;

    template <typename Describe>
    uint32_t find(const Key& key, Describe detail);
    template <typename Describe>
    uint32_t find_or_add(const Key& key, Describe detail);
    template <typename SetOrWait>
    uint32_t of_sync(Key key, const SetOrWait& what);

    std::array<Recent, 1 << kRecentBits> recent_;  // by their hashes, since each instruction is looked up several times
    std::unordered_map<Key, uint32_t, Hash> by_key_;
    std::map<std::string, uint32_t> by_source_;  // cores may have different sites for one place
    std::map<std::pair<isa::Pipe, const isa::Site*>, uint32_t> works_;
    std::vector<InstructionProfile> rows_;
};

}  // namespace davsim::model
