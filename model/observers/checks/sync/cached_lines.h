// Scalar code reaches GM through its core's data cache, which no other core sees. This finds where dcci is missing.
// A line may leave the cache by chance, so these are warnings. SharedLines has the one error.
#pragma once

#include <vector>

#include "model/base/chip/global_memory.h"
#include "model/base/containers/list_map.h"
#include "model/base/containers/range_map.h"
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

    CachedLines(uint32_t cores, uint32_t line_bytes, const GlobalMemory& gm, Findings& findings)
        : line_bytes_(line_bytes),
          gm_(gm),
          findings_(findings),
          shared_(cores, line_bytes, gm, findings),
          caches_(cores) {}

    void load(CoreId core, uint64_t address, uint64_t bytes);
    void store(const Actor& actor, uint64_t address, uint64_t bytes);
    void flush(CoreId core, uint64_t address);
    void flush_all(CoreId core);
    void discard_all(CoreId core, const isa::Site* site);
    void end_launch() { shared_.end_launch(); }

    // If not, the next two have nothing to do for these bytes.
    bool any_in(uint64_t begin, uint64_t end) { return copies_.any_in(begin / line_bytes_, line_after(end)); }
    void written(PipeId writer, uint64_t address, uint64_t bytes);
    // The reader meets bytes that another core, or another pipe, wrote.
    void check_read(Party writer, Party reader, bool bypasses_cache, uint64_t address, uint64_t bytes);

private:
    struct Copy {
        uint32_t generation = 0;  // it is in the cache while this is its core's
        uint16_t core = 0;
        bool stale = false;

        bool operator==(const Copy&) const = default;
    };
    using Copies = ListMap<Copy>;

    static constexpr uint64_t kNoLine = UINT64_MAX;

    struct Cache {
        uint32_t generation = 1;
        RangeMap<const isa::Site*> stores = {};  // that have not been written back, by line
        // Most accesses go to the line of the last load or store, where they change nothing.
        uint64_t loaded_line = kNoLine, stored_line = kNoLine;
        const isa::Site* last_store = nullptr;
        bool others_are_stale = false;  // all other copies of `stored_line`
    };

    uint64_t line_after(uint64_t end) const { return (end + line_bytes_ - 1) / line_bytes_; }
    bool is_held(const Copy& copy) const { return copy.generation == caches_[copy.core].generation; }
    const isa::Site* unwritten_store(uint32_t core, uint64_t line) const;
    void bring_in(uint32_t core, uint64_t line);
    void warn(const char* tag, Party writer, Party other, const char* verb,
              const std::function<std::string()>& message);

    uint64_t line_bytes_;
    const GlobalMemory& gm_;
    Findings& findings_;
    SharedLines shared_;
    Copies copies_;              // by line, in the order of their cores
    std::vector<Cache> caches_;  // by core
};

}  // namespace davsim::model
