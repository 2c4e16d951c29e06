// A vector function as the vendor's compiler would hand it to the hardware.
#pragma once

#include <optional>

#include "model/vector/compiler/listing.h"
#include "model/vector/compiler/spilling.h"

namespace davsim::model {

class CompiledFunction {
public:
    enum class Registers { Limited, Unlimited };

    // The recording must outlive this. It is copied only if some pass changes it. Throws isa::Fault, with
    // `instruction` set, for an unknown instruction or an operand that no earlier instruction gave.
    explicit CompiledFunction(VectorCode recording, Registers registers = Registers::Limited);

    VectorCode code() const { return listing_ ? VectorCode(listing_->instructions) : recording_; }
    Origin origin(uint32_t instruction) const {
        return listing_ ? listing_->origins[instruction] : Origin{instruction};
    }
    // Before spilling. Its instructions are the recording's.
    const Pressure& pressure() const { return pressure_; }

private:
    // Takes what a pass made of code().
    void adopt(Listing listing);

    VectorCode recording_;
    std::optional<Listing> listing_;
    Pressure pressure_;
};

}  // namespace davsim::model
