// The part of one vector instruction that a trace passes through: its wanted results, and what they depend on.
#pragma once

#include <set>

#include "model/observers/origins/vector_run.h"

namespace davsim::model::origins {

// Offsets in UB are addresses.
class WantedLanes {
public:
    // Wanted bytes of a result, and bytes of one operand that they depend on.
    struct Link {
        isa::Port to_port, from_port;
        uint32_t to, to_bytes, from, from_bytes;
        isa::Type type;  // of the source
    };

    struct Lane {
        isa::Port port;
        uint32_t offset;
        isa::Type type;

        bool operator==(const Lane&) const = default;
    };

    explicit WantedLanes(const Execution& execution);

    std::span<const Link> links() const { return links_; }
    std::span<const Lane> results() const { return results_; }
    // Of the wanted bytes of UB. A store's mask leaves the others out.
    const std::set<uint32_t>& written() const { return written_; }

    bool is_masked_off(const Lane& result) const;
    // The lanes of one operand that a result depends on, and their values.
    std::vector<Lane> sources_of(const Lane& result, isa::Port port) const;
    std::vector<Element> operands_of(const Lane& result, isa::Port port) const;

private:
    std::optional<Want> want_in_ub(uint32_t address) const;
    std::optional<isa::Type> wanted_as(isa::Port port, uint32_t offset) const;
    isa::Type type_of_source(const isa::Flow& flow, isa::Ports steering, isa::Type wanted) const;
    void add_links(const isa::Flow& flow, const isa::Flows& flows);
    void add_result(isa::Port port, uint32_t byte);

    const Execution& execution_;
    std::vector<Link> links_;
    std::set<uint32_t> written_;
    std::vector<Lane> results_;
};

// Such as "lane 5 = 3, from 1 and 2".
std::string describe(const Execution& execution, const WantedLanes& lanes, const WantedLanes::Lane& result);

}  // namespace davsim::model::origins
