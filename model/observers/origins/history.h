// All that a launch did to memory, in order and without the data, and GM as the launch found it.
#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "model/base/chip/runs.h"
#include "model/observers/checks/memory_id.h"
#include "model/observers/origins/scalar_inputs.h"
#include "model/observers/tracing/access_tracer.h"

namespace davsim::model::origins {

struct OperationEffect {
    std::shared_ptr<const isa::Operation> operation;
    std::string_view mnemonic;
};

struct VectorEffect {
    std::shared_ptr<const VectorFunction> function;
    isa::Ctrl ctrl;
    isa::SqueezeRegisters squeeze;  // as it found them
    std::shared_ptr<const std::vector<VectorAccesses::Run>> writes;
    ScalarInputs::Window loads;
};

// An access by the scalar unit or by one thread.
struct ScalarEffect {
    bool writes() const { return kind == AccessKind::Write || kind == AccessKind::Atomic; }

    isa::Space space;
    AccessKind kind;
    std::optional<uint16_t> thread;
    uint32_t bytes;
    uint64_t address;
    uint64_t stored = 0;  // where in History::stored()
    ScalarInputs::Window loads = {};
};

struct Effect {
    PipeId pipe;
    Cycles cycle;
    const isa::Site* site;
    std::variant<OperationEffect, VectorEffect, ScalarEffect> what;

    bool is_atomic() const {
        if (const auto* call = std::get_if<OperationEffect>(&what)) return call->operation->atomic;
        const auto* access = std::get_if<ScalarEffect>(&what);
        return access != nullptr && access->kind == AccessKind::Atomic;
    }

    // Calls `visit(memory, address, bytes, site)` for each run.
    template <typename Visit>
    void for_each_write(Visit visit) const {
        if (const auto* call = std::get_if<OperationEffect>(&what)) {
            for (const isa::Region& region : call->operation->touched().writes)
                for_each_run(region, [&](uint64_t at, uint64_t bytes) { visit(region.memory, at, bytes, site); });
        } else if (const auto* vector = std::get_if<VectorEffect>(&what)) {
            for (const auto& run : *vector->writes)
                visit(isa::Memory{isa::Space::UB}, run.address, run.bytes, run.site);
        } else if (const auto& access = std::get<ScalarEffect>(what); access.writes()) {
            visit(isa::Memory{access.space}, access.address, access.bytes, site);
        }
    }
};

class History final : public Observer {
public:
    // Of the record, and again of what one trace needs to step back through it.
    static constexpr uint64_t kMostBytes = uint64_t{1} << 30;

    History(const Settings& settings, const GlobalMemory& gm);

    // False if it has outgrown its limit, and then it is empty.
    bool is_whole() const { return bytes_ <= kMostBytes; }
    const std::deque<Effect>& effects() const { return effects_; }
    const std::byte* stored(const ScalarEffect& store) const { return &stored_[store.stored]; }
    const ScalarInputs& scalar_inputs() const { return scalar_inputs_; }
    // A replay works on this copy, and leaves it as it was.
    std::byte* gm_at(uint64_t address);

    using Observer::on;
    void on(const LaunchStarted& event) override;
    void on(const LaunchEnded& event) override;
    void on(const CoreJoined& event) override;
    void on(const BlockStarted& event) override;
    void on(const Issued& event) override;
    void on(const ScalarAccessed& event) override;
    void on(const WorkFinished& event) override;
    void on(const VectorFunctionExecutes& event) override;
    void on(const RecordingExecutes& event) override;
    void on(const VectorAccessed& event) override;
    void on(const ThreadsStarted& event) override;
    void on(const WarpRan& event) override;

private:
    struct Core final : isa::VectorWatcher {
        void executed(uint32_t /*index*/, const isa::Call& call, const isa::Slots& /*slots*/) override {
            squeeze = *call.squeeze;
        }
        void barrier(isa::Barrier /*barrier*/) override {}

        const isa::Memories* memories = nullptr;
        ScalarInputs::Reader scalar_unit = 0;
        std::vector<ScalarInputs::Reader> warps;
        Cycles threads_started = 0;
        std::deque<ScalarInputs::Window> queued;  // for each vector function in V's queue
        isa::SqueezeRegisters squeeze, squeeze_before;
    };

    void add(Effect effect, uint64_t other_bytes);
    uint64_t keep(const std::byte* data, uint64_t bytes);
    void settle_atomic();

    const GlobalMemory& gm_;
    std::map<uint64_t, std::vector<std::byte>> first_gm_;  // by the address of an allocation's lower margin
    std::deque<Effect> effects_;
    std::vector<std::byte> stored_;
    ScalarInputs scalar_inputs_;
    uint64_t bytes_ = 0;
    bool atomic_is_open_ = false;  // the last effect is one whose result is not known yet

    std::vector<Core> cores_;
    KnownAccesses known_;
    Observers itself_;
    AccessTracer tracer_;
    std::unordered_map<const VectorFunction*, std::shared_ptr<const std::vector<VectorAccesses::Run>>> writes_;
};

}  // namespace davsim::model::origins
