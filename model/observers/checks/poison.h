// Follows unwritten, stale and stray bytes through copies and registers, and reports those that reach GM or scalar
// code.
#pragma once

#include <map>
#include <optional>

#include "model/base/containers/mark_map.h"
#include "model/observers/checks/check.h"
#include "model/observers/checks/library_sites.h"
#include "model/observers/checks/memory_id.h"
#include "model/observers/tracing/vector_trace.h"

namespace davsim::model {

// Marks are those of VectorMarks. They are spread into bytes only for an instruction that meets one.
class Poison {
public:
    // The marks of GM outlive the launch.
    Poison(const CheckContext& context, MarkMap& gm_marks);

    void start_block(CoreId core);
    void operation(PipeId id, const isa::Site* site, const isa::Operation& operation);
    void scalar_read(PipeId id, const isa::Site* site, const isa::Region& region);
    void overwrite(CoreId core, const isa::Region& region);
    // For S, which takes a buffer from its queue, or for the pipe of a short load. Marks that are there stay.
    void make_stale(PipeId id, const isa::Site* site, const isa::Region& region);

    // What a thread does with marked bytes. The message puts their origin between `before` and `after`.
    struct ThreadUse {
        PipeId pipe;
        const isa::Site* site;
        const ThreadBlock& block;
        uint32_t thread;
        const char* rule;
        Severity severity;
        const char *verb, *before, *after;
    };
    // In thread_poison.cpp.
    void report_thread(const ThreadUse& use, uint8_t mark);

    bool any_in(CoreId core, const isa::Region& region);
    // For a vector function: it spreads what the function may read, and afterwards gathers what it has written.
    void spread(CoreId core, const isa::Region& region, uint8_t* first);
    void gather(CoreId core, const isa::Region& region, const uint8_t* first);
    uint8_t origin(PipeId id, const isa::Site* site, std::optional<isa::Space> space, uint64_t address);
    void report_scalar_read(PipeId id, const isa::Site* site, const isa::Region& region, uint8_t mark);
    void report_steering(CoreId core, const isa::Site* site, uint8_t mark);
    void keep(CoreId core, const StrayEffects& effects);

private:
    // Where unwritten bytes, or else an unwritten register, were first read, or where bytes turned stale.
    struct Origin {
        FindingSite site;
        const isa::Site* key;
        std::string what;
    };

    class Scratch;

    MarkMap& marks_of(CoreId core, isa::Memory memory);
    void carry(PipeId id, const isa::Site* site, const isa::Operation& operation);
    void report_store(PipeId id, const isa::Site* site, const isa::Operation& operation);
    void report_update(PipeId id, const isa::Site* site, const isa::Region& region);
    void report_stray(PipeId id, const isa::Site* site, uint8_t mark, const char* harm);
    void report(const char* tag, Severity severity, FindingSite end, const isa::Site* site, uint8_t mark,
                const std::function<std::string(const std::string&)>& message);

    const Settings& settings_;
    const GlobalMemory& gm_;
    MarkMap& gm_marks_;
    Findings& findings_;
    bool only_strays_;
    std::vector<MarkMap> memories_;
    std::vector<Origin> origins_, stale_origins_;
    std::map<std::pair<const isa::Site*, std::optional<isa::Space>>, uint8_t> origin_marks_;
    LibrarySites library_;
};

}  // namespace davsim::model
