// Where the bytes that an operation writes come from.
#pragma once

#include <span>
#include <string_view>

#include "isa/operation/operands.h"

namespace davsim::isa {

// The elements that play one part in a computation.
struct Term {
    std::string_view role;  // such as "A" or "bias"
    Type type;
    Region elements;
};

// An operation tells it of each piece that it writes. A byte that is written and never told of is a constant.
class Sources {
public:
    // Pieces that are not wanted may be left out.
    virtual bool wants(Place to, uint64_t bytes) const = 0;

    virtual void moved(Place to, Place from, uint64_t bytes) = 0;
    // One element. `how` names what its terms do not show, such as "ReLU", and may be empty.
    virtual void computed(Place to, Type type, std::span<const Term> terms, std::string_view how) = 0;

protected:
    ~Sources() = default;
};

inline Term one_element(std::string_view role, Type type, Place at, uint64_t bytes) {
    return {role, type, {at.memory, at.address, bytes}};
}

}  // namespace davsim::isa
