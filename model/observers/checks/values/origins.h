// The places where a block's values went wrong, which tags refer to by number.
#pragma once

#include <string>
#include <vector>

#include "davsim/value_notes.h"

namespace davsim::model {

// Arithmetic whose exact result may not fit.
struct Wrap {
    const isa::Site* site;
    isa::Arithmetic arithmetic;
    uint32_t bits;
    int64_t exact;

    // Such as "68004 is narrowed to 16 bits, which leaves 2468".
    std::string describe() const;
};

struct UnsetVariable {
    const isa::Site* declaration;
    const isa::Site* first_arithmetic = nullptr;

    bool operator==(const UnsetVariable&) const = default;
};

class Origins {
public:
    // Each gives the tag of the value. `operands` is the tag of what it is computed from.
    isa::Tag declare(const UnsetVariable& variable);
    isa::Tag wrap(const Wrap& wrap, isa::Tag operands);

    // Null if the numbers have run out.
    const UnsetVariable* variable(isa::Tag tag) const;
    const Wrap* wrap(isa::Tag tag) const;

private:
    isa::Tag number(const Wrap& wrap, isa::Grade grade);

    struct GradedWrap {
        Wrap latest;
        isa::Grade grade;
    };

    std::vector<UnsetVariable> variables_;
    std::vector<GradedWrap> wraps_;
};

}  // namespace davsim::model
