// The config's table of vector instructions: which figures apply to which mnemonic and type.
#pragma once

#include <cstdint>
#include <vector>

#include "davsim/encoding.h"
#include "model/base/config/config.h"

namespace davsim::model {

// No single figure of the vector unit may be longer, which lets the model keep the future in small rings.
inline constexpr uint32_t kLongestDelay = 120;
inline constexpr uint32_t kMostSubUnits = 16;

// One timing class, with the figures of its sub-unit.
struct InstructionTiming {
    uint32_t latency;   // from issue to write-back
    uint32_t interval;  // until the same sub-unit, or the same load or store port, takes another instruction
    uint32_t sub_unit;
    uint32_t bypass;       // how long before write-back a result can leave or enter this sub-unit
    bool first_unit_only;  // or first port
};

class InstructionTimings {
public:
    // Throws ConfigError for a figure that is absent or out of range, and for an entry that names nothing known.
    explicit InstructionTimings(const Config& config);

    // Throws isa::Fault, naming the key that is missing, if the table has no entry.
    uint8_t class_of(const isa::VectorInstruction& instruction) const;

    const InstructionTiming& operator[](uint8_t timing_class) const { return classes_[timing_class]; }

private:
    std::vector<InstructionTiming> classes_;
    std::vector<uint8_t> class_by_form_;  // indexed by op, source type and type
};

}  // namespace davsim::model
