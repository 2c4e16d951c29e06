// What one core's pipes can wait for: event flags, buffer locks, unit flags, and the counters that other cores raise.
#pragma once

#include <array>
#include <boost/container/flat_map.hpp>
#include <map>
#include <memory>
#include <optional>

#include "model/base/containers/fifo.h"
#include "model/hardware/common/deadlock.h"
#include "model/hardware/flags/buffer_locks.h"
#include "model/hardware/flags/cross_core.h"
#include "model/hardware/flags/unit_flags.h"

namespace davsim::model {

class FlagAccess : public virtual sc_core::sc_interface {
public:
    virtual void set(const Set& what, SignalHandle signal) = 0;
    // Takes what is waited for, if it has come.
    virtual std::optional<Signals> try_wait(const Wait& wait) = 0;
    // Fires when something that `waiter` may be waiting for has come.
    virtual sc_core::sc_event& news_for(isa::Pipe waiter) = 0;
    virtual Blockage explain(isa::Pipe waiter, const isa::Site* site, const Wait& wait) const = 0;

    virtual BufferLocks& locks() = 0;
    virtual UnitFlags& unit_flags() = 0;
    // A block starts with no flag set and no buffer held. Cross-core counts stay.
    virtual void start_block() = 0;
};

class Flags final : public sc_core::sc_module, public FlagAccess, private CountReceiver {
public:
    sc_core::sc_port<CrossCoreRouting> network{"network"};

    Flags(const sc_core::sc_module_name& name, CoreId core) : sc_module(name), core_(core) {}

    void start(Task& task);
    void tell_counts_left() const;
    void release();

    void set(const Set& what, SignalHandle signal) override;
    std::optional<Signals> try_wait(const Wait& wait) override;
    sc_core::sc_event& news_for(isa::Pipe waiter) override { return (*news_)[static_cast<size_t>(waiter)]; }
    Blockage explain(isa::Pipe waiter, const isa::Site* site, const Wait& wait) const override;
    BufferLocks& locks() override { return locks_; }
    UnitFlags& unit_flags() override { return unit_flags_; }
    void start_block() override;

private:
    // What a second set does to a flag that is still set is undefined on the chip. Here it is kept.
    struct Counts {
        Fifo<Signals> pending;
        uint64_t waits = 0;

        std::optional<Signals> take();
        std::string describe() const;
    };

    void raise(Counter counter, const Signals& sets) override;
    bool stops_on_overrun(Counter counter);
    void tell_all_pipes();

    CoreId core_;
    Task* task_ = nullptr;
    boost::container::flat_map<Flag, Counts> flags_;
    std::map<Counter, Counts> counters_;
    BufferLocks locks_;
    UnitFlags unit_flags_;
    std::unique_ptr<std::array<sc_core::sc_event, kPipeNumbers>> news_;  // made at first use
};

}  // namespace davsim::model
