// Follows unwritten bytes through copies and registers, and reports them where they reach GM or scalar code.
#pragma once

#include <map>
#include <optional>

#include "model/checks/places.h"
#include "model/checks/vector_trace.h"
#include "model/findings.h"
#include "model/settings.h"

namespace davsim::model {

// Marks are those of VectorMarks. They are kept by range, and spread into bytes only for an instruction that meets one.
class Poison {
public:
    Poison(uint32_t clusters, const Settings& settings, GlobalMemory& gm, Findings& findings);

    void start_block(CoreId core);
    void operation(Lane lane, const isa::Site* site, const isa::Operation& operation);
    void scalar_read(Lane lane, const isa::Site* site, const isa::Region& region);
    void overwrite(CoreId core, const isa::Region& region);

    bool any_in(CoreId core, const isa::Region& region);
    // For a vector function: it spreads what the function may read, and afterwards gathers what it has written.
    void spread(CoreId core, const isa::Region& region, uint8_t* first);
    void gather(CoreId core, const isa::Region& region, const uint8_t* first);
    uint8_t origin(Lane lane, const isa::Site* site, std::optional<isa::Space> space, uint64_t address);
    void report_scalar_read(Lane lane, const isa::Site* site, const isa::Region& region, uint8_t mark);

private:
    // Where unwritten bytes, or else an unwritten register, were first read.
    struct Origin {
        FindingSite site;
        const isa::Site* key;
        std::string what;
    };

    class Scratch;

    RangeMap<uint8_t>& marks_of(CoreId core, isa::Memory memory);
    void carry(Lane lane, const isa::Site* site, const isa::Operation& operation);
    void report_store(Lane lane, const isa::Site* site, const isa::Operation& operation);
    void report_update(Lane lane, const isa::Site* site, const isa::Region& region);
    void report(const char* tag, Severity severity, FindingSite end, const isa::Site* site, uint8_t mark,
                const std::function<std::string(const std::string&)>& message);

    const Settings& settings_;
    GlobalMemory& gm_;
    Findings& findings_;
    std::vector<RangeMap<uint8_t>> memories_;
    std::vector<Origin> origins_;
    std::map<std::pair<const isa::Site*, std::optional<isa::Space>>, uint8_t> origin_marks_;
};

}  // namespace davsim::model
