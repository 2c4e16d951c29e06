// Where a thread's addresses lead: to GM, to UB, or to its own stack and constants.
#pragma once

#include <array>
#include <unordered_set>

#include "model/hardware/common/local_memory.h"
#include "model/hardware/memory/bus_interface.h"
#include "model/hardware/simt/trace.h"

namespace davsim::model {

class ThreadMemory {
public:
    // Addresses that one instruction may access with no further check.
    struct Window {
        const isa::Site* site = nullptr;
        uint64_t key = 0;
        uint64_t first = 0, starts = 0;  // as the thread has them
        uint64_t misalignment = 0;       // the bits that must be clear
        uint64_t plain_first = 0;        // without a hint, or as an offset into UB
        std::byte* host = nullptr;
        TraceEntry::Form form = {};
    };

    ThreadMemory(const Task& task, MemoryAccess& memory, const ThreadBlock& block, const void* stack_top)
        : task_(task), memory_(memory), block_(block), local_(stack_top, task.launch.arguments) {}

    // Others have had the memories since the last access.
    void refresh();

    // `form` is as in davsim/threads.h. Throws isa::Fault.
    [[gnu::always_inline]] const Window& reach(const isa::Site* site, uint32_t form, uint64_t address,
                                               AccessKind kind) {
        const size_t slot = reinterpret_cast<uintptr_t>(site) / sizeof(isa::Site) * 2 + (form & isa::kAccessStores);
        Window& window = windows_[slot % windows_.size()];
        if (window.site != site || window.key != (age_ | form) || address - window.first >= window.starts ||
            (address & window.misalignment) != 0) [[unlikely]]
            open(window, site, form, address, kind);
        return window;
    }

    // GM, UB or Local.
    isa::Space space_of(isa::Space given, uint64_t address, uint64_t bytes);
    LocalMemory& local() { return local_; }

private:
    void open(Window& window, const isa::Site* site, uint32_t form, uint64_t address, AccessKind kind);
    bool is_constant(uint64_t address, uint64_t bytes);

    const Task& task_;
    MemoryAccess& memory_;
    const ThreadBlock& block_;
    LocalMemory local_;
    std::unordered_set<uint64_t> constants_;  // known addresses, since asking the loader is slow
    std::byte* ub_ = nullptr;
    uint64_t age_ = 0;  // above the bits of a form
    std::array<Window, 64> windows_;
};

}  // namespace davsim::model
