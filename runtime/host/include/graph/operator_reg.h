// An operator's prototype for graphs. It repeats the definition, which is what davsim reads.
#pragma once

#include "graph/operator.h"

namespace davsim::op {

struct Prototype {
    constexpr Prototype part() const { return *this; }
};

}  // namespace davsim::op

#define REG_OP(type) [[maybe_unused]] constexpr auto davsim_prototype_##type = ::davsim::op::Prototype()
#define INPUT(...) part()
#define OPTIONAL_INPUT(...) part()
#define DYNAMIC_INPUT(...) part()
#define OUTPUT(...) part()
#define DYNAMIC_OUTPUT(...) part()
#define ATTR(...) part()
#define REQUIRED_ATTR(...) part()
#define DATATYPE(...) part()
#define OP_END_FACTORY_REG(type) part();
