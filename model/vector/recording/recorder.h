// Records a vector function as the scalar program runs through it, and hands out the handles that registers hold.
#pragma once

#include <array>
#include <bit>
#include <optional>
#include <span>
#include <utility>

#include "isa/base/ctrl.h"
#include "model/base/events/vector_function.h"

namespace davsim::model {

// The same bytes as an isa::VectorInstruction.
using InstructionWords = std::array<uint64_t, 5>;

class VectorRecorder {
public:
    // Cores seldom record at the same time, so they pass one `spare` around, which stays in the host's cache.
    VectorRecorder(uint32_t most_instructions, Recording& spare)
        : most_instructions_(most_instructions), spare_(spare) {}

    bool recording() const { return depth_ > 0; }

    // A function inside another is part of it, so end() is true only for the outermost.
    void begin(const isa::Site* site);
    bool end();

    // Whether add() may follow. If not, make_room_for() sees to it, or throws isa::Fault.
    bool takes(const InstructionWords& words) const { return recording_.count < room_ && are_own(words); }
    void make_room_for(const InstructionWords& words);

    // Gives the handle of the first result.
    [[gnu::always_inline]] isa::Value add(const isa::Site* site, const InstructionWords& words) {
        constexpr uint64_t kValues = uint64_t{kValueMask} << 32 | kValueMask;
        const size_t index = recording_.count++;
        recording_.sites[index] = site;
        recording_.slots[index] = std::bit_cast<isa::VectorInstruction>(
            InstructionWords{words[0], words[kAAndB] & kValues, words[kCAndMask] & kValues, words[3], words[4]});
        return generation_ << kValueBits | isa::result_of(index);
    }

    // Until release().
    const Recording& result() const { return recording_; }
    void release() { spare_ = std::exchange(recording_, {}); }

    // Executes what has been recorded since the last call, for scalar code that needs the outcome to go on.
    void execute_so_far(std::span<std::byte> ub, isa::Ctrl ctrl, isa::SqueezeRegisters& squeeze,
                        isa::VectorWatcher* watcher);
    // A register's bytes, after that. Throws isa::Fault.
    const isa::Register& contents(isa::Value handle) const;
    bool partly_executed() const { return interpreter_.has_value(); }

private:
    // A handle is a value with its function's generation in the top byte, which gives away one from an earlier
    // function. Every generation has four bits set, so any other has a bit that this one lacks, and kUnwritten has
    // none.
    static constexpr int kValueBits = 24;
    static constexpr isa::Value kValueMask = (1 << kValueBits) - 1;

    static constexpr size_t kAAndB = 1, kCAndMask = 2;  // the words that hold handles

    bool are_own(const InstructionWords& words) const { return ((words[kAAndB] | words[kCAndMask]) & foreign_) == 0; }

    uint32_t most_instructions_;
    Recording& spare_;
    uint32_t room_ = 0;  // none outside a function
    uint32_t depth_ = 0;
    uint32_t generation_ = 0;
    uint64_t foreign_ = 0;  // those bits, for a pair of handles
    Recording recording_;
    std::optional<isa::VectorInterpreter> interpreter_;
    size_t executed_ = 0;
};

}  // namespace davsim::model
