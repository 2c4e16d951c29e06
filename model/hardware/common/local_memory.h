// The memory that a block's code has to itself: its stack, and its own copies of global variables.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>
#include <unordered_map>

namespace davsim::model {

class LocalMemory {
public:
    // Far more than a card's 32 KB: it holds the largest frames of a kernel and of a function that it calls, and the
    // model's own. Only the pages that are used take memory.
    static constexpr size_t kStackBytes = 16 << 20;

    // `stack_top` is the outermost frame of the SystemC thread that runs the code.
    LocalMemory(const void* stack_top, std::span<const std::byte> arguments)
        : stack_top_(reinterpret_cast<uint64_t>(stack_top)), arguments_(arguments) {}

    // The copy is made at first use, from the value that the variable has on the host.
    void* global(const void* variable, uint64_t bytes);
    void forget_globals() { globals_.clear(); }

    bool on_stack(uint64_t address, uint64_t bytes) const;
    // Whether a pointer with no qualifier may lead here: also to globals, constants and the launch's arguments.
    bool holds(uint64_t address, uint64_t bytes) const;

    // Whether the calling function leaves enough of the stack for any other.
    bool has_room_for_call() const { return spare_stack() > 0; }
    // Throws isa::Fault unless it would still do so with such an array.
    void require_room_for_array(uint64_t count, uint64_t element_bytes) const;

private:
    uint64_t spare_stack() const;

    struct Global {
        std::unique_ptr<void, decltype(&std::free)> copy;
        uint64_t bytes;
    };

    uint64_t stack_top_;
    std::span<const std::byte> arguments_;
    std::unordered_map<const void*, Global> globals_;
};

}  // namespace davsim::model
