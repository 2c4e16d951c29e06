// Follows the bytes of a vector function from its loads to its stores, as it executes.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "davsim/site.h"
#include "isa/vector/flows/flows.h"
#include "model/base/events/vector_function.h"
#include "model/observers/tracing/flow_shapes.h"
#include "model/observers/tracing/mark_carrier.h"

namespace davsim::model {

// One mark for each byte of UB, where 0 is no mark. A result takes the greatest mark among the bytes that it depends
// on.
struct VectorMarks {
    static constexpr uint8_t kUnwritten = 1;    // which a load replaces with the mark of its origin
    static constexpr uint8_t kComputed = 0x80;  // added to a mark by any instruction that does more than move it
    // From here up are the marks of strays, which outrank all others.
    static constexpr uint8_t kFirstStray = 0xE0, kStrayMarks = 0x20;

    enum class Source { Memory, Register };

    std::span<uint8_t> ub;
    // The mark for the unwritten UB bytes from `address`, or the unwritten register, that this instruction reads.
    std::function<uint8_t(uint32_t instruction, Source source, uint32_t address)> origin;
    // A stray decides which bytes this instruction accesses, or how many, and no mark can follow that.
    std::function<void(uint32_t instruction, uint8_t mark)> steers = {};
};

// Bytes that a load had no right to, or what is made of them. They do no harm until they leave the vector unit.
struct Stray {
    VectorAccesses::Run run;
    uint8_t mark;
};

struct StrayEffects {
    std::vector<Stray> stored;
    std::vector<std::pair<const isa::Site*, uint8_t>> steering, read_by_scalar_code;
};

class KnownFlows;

class VectorTrace final : public isa::VectorWatcher {
public:
    // With marks, the trace also carries them along, step by step. They must outlive it.
    explicit VectorTrace(const VectorMarks* marks = nullptr, std::shared_ptr<KnownFlows> known = nullptr);

    // Both are about the instructions so far, whether or not their results are used.
    bool depends_on_data() const { return depends_on_data_; }
    bool reads_unwritten_register() const;
    // Whether the results of the last instruction derive from a load or from an unwritten register.
    bool last_varies() const { return steps_.back().varying != 0; }

    void reserve(size_t instructions) { steps_.reserve(instructions); }

    // Scalar code inside the function reads UB, after the instructions that have executed so far.
    void scalar_read(uint32_t address, uint32_t bytes, const isa::Site* site);

    // Once the function has ended. There is one site for each instruction. The reads leave out `strays`.
    VectorAccesses accesses(std::span<const isa::Site* const> sites, std::span<const Stray> strays = {}) const;
    // Which bytes are strays is known only from the accesses, so they are followed afterwards.
    StrayEffects follow(std::span<const isa::Site* const> sites, std::span<const Stray> strays,
                        uint32_t ub_bytes) const;

    // In place of executed(), and quicker, for a trace without marks: takes a computation on loaded data that is like
    // the last of its form. It needs no values. False if the instruction is anything else.
    bool skim(uint32_t index, const isa::VectorInstruction& instruction, const isa::Slots& slots);
    void executed(uint32_t index, const isa::Call& call, const isa::Slots& slots) override;
    void barrier(isa::Barrier barrier) override;

private:
    struct Step {
        enum class Kind : uint8_t { Instruction, ScalarStore, ScalarRead, Barrier };

        Kind kind;
        isa::Barrier barrier = {};
        isa::Ports steering = 0;
        isa::Ports varying = 0;  // among its sources
        uint32_t index = 0;      // of the instruction, or in scalar_reads_
        uint32_t shape = 0;
        uint32_t base = 0;
        isa::Slots slots = {};
    };

    struct ScalarRead {
        ByteRange range;
        const isa::Site* site;
    };

    static constexpr uint32_t kNoMask = UINT32_MAX, kUnnumbered = kNoMask - 1;

    // What is known of the value in a slot. Masks are by their numbers in KnownFlows.
    struct Value {
        bool varies = true;
        uint32_t as_mask = kNoMask;   // of a constant, which gets its number when it first serves as one
        uint32_t compared = kNoMask;  // of a comparison's result, the lanes that were compared: no data can set another
    };

    bool subtracts_twins(const isa::VectorInstruction& instruction, const isa::Slots& slots);
    void record(uint32_t index, const isa::Call& call, const isa::Slots& slots);
    uint32_t widest_mask(const isa::Call& call, uint32_t slot);
    void find_flows(const isa::Call& call, Step& step);
    isa::Ports varying_operands(const isa::Slots& slots) const;
    void add_step(const Step& step, uint32_t compared);
    void carry_marks(const isa::Call& call, const Step& step);

    std::shared_ptr<KnownFlows> known_;
    std::vector<Step> steps_;
    std::vector<ScalarRead> scalar_reads_;
    std::vector<Value> values_{1};                               // by slot
    isa::Flows actual_flows_;                                    // a member only so that its memory is reused
    std::optional<std::pair<uint64_t, uint8_t>> previous_load_;  // address and variant, if the last step was a vlds
    std::optional<std::pair<uint32_t, uint32_t>> twins_;         // slots that hold the same value
    bool depends_on_data_ = false;
    std::optional<MarkCarrier> carrier_;
};

}  // namespace davsim::model
