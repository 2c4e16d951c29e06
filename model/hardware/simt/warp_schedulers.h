// When each warp of a block issues its instructions. A warp issues in order, and waits for its loads where it may
// need them; meanwhile its scheduler serves the others.
#pragma once

#include <optional>
#include <queue>
#include <vector>

#include "model/hardware/simt/thread_ports.h"

namespace davsim::model {

class WarpSchedulers {
public:
    struct Turn {
        double cycle;
        uint32_t warp;

        auto operator<=>(const Turn&) const = default;
    };

    WarpSchedulers(const Task& task, CoreId core, ThreadPorts& ports, const ThreadBlock& block, double start);

    // Takes the warp that can go first out of the queue. Nothing once all have ended or wait at a barrier.
    std::optional<Turn> next();
    Demands& demands_of(uint32_t warp) { return warps_[warp].demands; }
    // Issues its first demand, unless that must wait for a load.
    void issue(Turn turn, LaneMask live);
    // Puts it back into the queue.
    void queue(uint32_t warp);

    // Every warp has come to a barrier or has ended. Those that go on must be queued again.
    void pass_barrier(const isa::Site* site);
    // When all that has been issued is done.
    double end() const;

private:
    struct WarpState {
        Demands demands;
        double ready = 0;    // for its next instruction, were it not for loads
        double counted = 0;  // up to here, observers have been told where its time went
        double loaded = 0, stored = 0;
        const isa::Site* awaited = nullptr;  // the load that comes last, or a barrier
    };

    static double earliest(const WarpState& warp);

    const Task& task_;
    const SimtSettings& settings_;
    CoreId core_;
    ThreadPorts& ports_;
    std::vector<WarpState> warps_;
    std::vector<double> free_at_;  // by scheduler
    std::priority_queue<Turn, std::vector<Turn>, std::greater<>> queue_;
    double start_;
};

}  // namespace davsim::model
