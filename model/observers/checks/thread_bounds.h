// Reports threads that reach bytes which are there, and so raise no fault, but which are not theirs.
#pragma once

#include "model/observers/checks/check.h"
#include "model/observers/checks/library_sites.h"
#include "model/observers/tracing/lanes.h"

namespace davsim::model {

class ThreadBounds final : public Observer {
public:
    // A read in the margins of an allocation is reported whatever checks are chosen, as by Overreads.
    explicit ThreadBounds(const CheckContext& context);

    using Observer::on;
    void on(const ThreadsStarted& event) override;
    void on(const WarpRan& event) override;

private:
    void check_gm(const WarpRan& event, const WarpInstruction& access, uint32_t lane);
    void check_ub(const WarpRan& event, const WarpInstruction& access, uint32_t lane);
    void report(const char* rule, Severity severity, const WarpRan& event, const WarpInstruction& access, uint32_t lane,
                const std::function<std::string(const std::string& thread)>& message);

    const GlobalMemory& gm_;
    const Launch& launch_;
    const SimtSettings& simt_;
    Findings& findings_;
    bool is_chosen_;
    uint64_t ub_bytes_, reserved_bytes_;
    uint64_t cache_begin_ = 0;  // in UB
    uint64_t own_ub_bytes_ = 0;
    LibrarySites library_;
};

}  // namespace davsim::model
