// SIMT as a thread sees it. It runs natively, makes the calls of davsim/threads.h here, and leaves a trace.
// They throw isa::Fault through the thread.
#pragma once

#include <optional>
#include <vector>

#include "model/hardware/common/call_stack.h"
#include "model/hardware/simt/thread_memory.h"
#include "model/hardware/simt/thread_stack.h"

namespace davsim::model {

// All that a thread has between its turns.
struct ThreadContext {
    struct Call {
        const isa::Site* site;
        uint64_t position;
    };

    ThreadStack::Saved stack;
    std::vector<Call> calls;  // that were not inlined
    uint64_t position = TraceEntry::kOutermost;
    uint64_t result = 0;  // of the warp operation at which it waits
    // Its last read that may be a poll.
    uint64_t polled_address = 0, polled_value = 0;
};

// With the thread's name in its message.
struct ThreadFault : isa::Fault {
    ThreadFault(const isa::Fault& fault, const isa::Site* where) : isa::Fault(fault), site(where) {}

    const isa::Site* site;
};

class ThreadRunner {
public:
    enum class Stop { Paused, Waits, Ended };

    ThreadRunner(const Task& task, MemoryAccess& memory, const ThreadBlock& block, JoinedSites& joined,
                 const void* stack_top);

    // The one whose thread is running, or null.
    static ThreadRunner* current() { return current_; }

    const GlobalMemory& gm() const { return task_.gm; }

    // Other cores have run since this one's threads last did.
    void refresh();
    // Runs a thread until it ends, waits, or has filled its trace up to `limit`. Moves `trace` past what it added.
    // Throws ThreadFault.
    Stop run(uint32_t thread, ThreadContext& context, Cycles now, TraceEntry*& trace, TraceEntry* limit);

    // Most calls of a thread are these two.
    [[gnu::always_inline]] void step(const isa::ThreadStep* step) {
        make_room();
        position_ = position_ / TraceEntry::kPerCall * TraceEntry::kPerCall + step->order * TraceEntry::kPerStep;
        *next_++ = {position_++, step, 0, 0, {}};
    }
    [[gnu::always_inline]] void* access(const isa::Site* site, uint32_t form, uint64_t address, uint64_t stored) {
        if ((form & (isa::kAccessVolatile | isa::kAccessUncached)) != 0) [[unlikely]]
            prepare_shared(site, form, address);
        make_room();
        go_to(site);
        const AccessKind kind = (form & isa::kAccessStores) != 0 ? AccessKind::Write : AccessKind::Read;
        return trace_access(memory_.reach(site_, form, address, kind), address, stored);
    }

    struct Atomic {
        isa::AtomicOp op;
        isa::Type type;
        uint32_t count;
        uint32_t space;
        uint64_t address, value, compared;
    };
    uint64_t atomic(const isa::Site* site, const Atomic& atomic);
    uint64_t exchange(const isa::Site* site, isa::WarpOp op, isa::Type type, uint64_t value, uint32_t operand,
                      uint32_t width);
    void synchronise(const isa::Site* site, isa::ThreadSync what, uint64_t address);
    Cycles clock(const isa::Site* site);
    isa::Space space_of(uint64_t address) { return memory_.space_of(isa::Space::Unknown, address, 1); }

    // The calls of davsim/calls.h that a thread may make.
    void go_to(const isa::Site* site) { site_ = caller_ == nullptr ? site : join_sites(joined_, site, caller_); }
    uint64_t issue(isa::ScalarOp op, std::span<const uint64_t> words) const;
    void* global(const void* variable, uint64_t bytes) { return memory_.local().global(variable, bytes); }
    const LocalMemory& local_memory() { return memory_.local(); }
    void enter(const isa::Site* site);
    void leave();

private:
    void make_room() {
        if (next_ == limit_) [[unlikely]]
            stack_.suspend();
    }
    [[gnu::always_inline]] std::byte* trace_access(const ThreadMemory::Window& window, uint64_t address,
                                                   uint64_t value) {
        const uint64_t offset = address - window.first;
        *next_ = {position_++, site_, window.plain_first + offset, value, window.form};
        next_ += window.form.space != isa::Space::Local ? 1 : 0;
        return window.host + offset;
    }
    void prepare_shared(const isa::Site* site, uint32_t form, uint64_t address);
    void pause_if_polling(const isa::Site* site, uint32_t form, uint64_t address, AccessKind kind);
    void wait_at(const isa::Site* site, TraceEntry::Form form, uint64_t address = 0, uint64_t value = 0);
    void check_stack(size_t calls) const;

    static inline ThreadRunner* current_ = nullptr;

    // Of the thread that is running
    TraceEntry* next_ = nullptr;
    TraceEntry* limit_ = nullptr;
    uint64_t position_ = 0;
    const isa::Site* site_ = nullptr;
    const isa::Site* caller_ = nullptr;
    ThreadContext* context_ = nullptr;
    Cycles now_ = 0;
    bool waits_ = false;

    const Task& task_;
    const ThreadBlock& block_;
    JoinedSites& joined_;
    ThreadMemory memory_;
    ThreadStack stack_;
};

}  // namespace davsim::model
