// Scalar code reaches GM through its core's data cache, which no other core sees. This finds where dcci is missing.
// A line may leave the cache by chance, so these are warnings. SharedLines has the one error.
#pragma once

#include <map>

#include "model/base/chip/global_memory.h"
#include "model/observers/checks/findings.h"
#include "model/observers/checks/sync/shared_lines.h"

namespace davsim::model {

class CachedLines {
public:
    struct Party {
        PipeId id;
        const isa::Site* site;
        Epoch epoch = 0;  // if it is known
    };

    CachedLines(uint32_t line_bytes, const GlobalMemory& gm, Findings& findings)
        : line_bytes_(line_bytes), gm_(gm), findings_(findings), shared_(line_bytes, gm, findings) {}

    void load(CoreId core, uint64_t address, uint64_t bytes);
    void store(const Actor& actor, uint64_t address, uint64_t bytes);
    void flush(CoreId core, uint64_t address);
    void flush_all(CoreId core) { ++generations_[core.index()]; }
    void discard_all(CoreId core, const isa::Site* site);
    void end_launch() { shared_.end_launch(); }

    void written(PipeId writer, uint64_t address, uint64_t bytes);
    // The reader meets bytes that another core, or another pipe, wrote.
    void check_read(Party writer, Party reader, bool bypasses_cache, uint64_t address, uint64_t bytes);

private:
    struct Copy {
        uint64_t generation = 0;  // it is in the cache while this is its core's
        bool stale = false;
        const isa::Site* store = nullptr;  // one that has not been written back
    };

    Copy& bring_in(uint32_t core, uint64_t line);
    // Calls `visit(core, copy)` for each cached copy of the lines that hold these bytes.
    template <typename Visit>
    void for_each_copy(uint64_t address, uint64_t bytes, Visit visit);
    void warn(const char* tag, Party writer, Party other, const char* verb,
              const std::function<std::string()>& message);

    uint64_t line_bytes_;
    const GlobalMemory& gm_;
    Findings& findings_;
    SharedLines shared_;
    std::map<std::pair<uint64_t, uint32_t>, Copy> copies_;  // by line and core
    std::map<uint32_t, uint64_t> generations_;
};

}  // namespace davsim::model
