// Writes a launch's script as it runs, and gives up on one that grows too long to keep.
#pragma once

#include <optional>
#include <utility>

#include "model/base/events/observer.h"
#include "model/observers/advice/script.h"
#include "model/observers/advice/stand_ins.h"

namespace davsim::model {

class ScriptWriter final : public Observer {
public:
    ScriptWriter(const Settings& settings, const Launch& launch)
        : mixed_(launch.uses_cubes()),
          room_(settings.limits.advice_instructions),
          cores_(size_t{settings.clusters} * kCoresPerCluster) {
        if (room_ > 0) script_.emplace().blocks.resize(launch.blocks);
    }

    const std::optional<Script>& script() const { return script_; }

    using Observer::on;
    void on(const BlockStarted& event) override { cores_[event.core.index()] = {event.block, 0}; }
    void on(const BlockEnded& event) override { add({event.core, isa::Pipe::S}, Step::Drain{nullptr}); }
    void on(const ScalarWorks& event) override { cores_[event.core.index()].scalar_cycles += event.cycles; }
    void on(const BufferNoted& event) override;
    void on(const Issued& event) override;
    void on(const Drained& event) override { add(event.pipe, Step::Drain{event.site}); }
    void on(const ScalarAccessIssued& event) override { add({event.core, isa::Pipe::S}, event.access); }

private:
    struct Position {
        uint32_t block;
        Cycles scalar_cycles;
    };

    template <typename Action>
    void add(PipeId pipe, const Action& action, bool polls = false) {
        if (script_ && room_-- == 0) give_up();
        if (!script_) return;
        auto& [block, scalar_cycles] = cores_[pipe.core.index()];
        script_->blocks[block][Script::role_of(pipe.core, mixed_)].push_back(
            {std::exchange(scalar_cycles, 0), pipe.pipe, action, polls});
    }

    void give_up();

    bool mixed_;
    uint64_t room_;
    std::vector<Position> cores_;
    std::optional<Script> script_;
    StandIns stand_ins_;
};

}  // namespace davsim::model
