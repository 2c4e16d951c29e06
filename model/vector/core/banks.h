// Which of UB's banks an access needs, and for how long.
#pragma once

#include <cstdint>

#include "isa/vector/table/table.h"
#include "model/base/settings/vector_settings.h"

namespace davsim::model {

struct BankUse {
    uint64_t banks = 0;   // bit `bank * groups + group`
    uint32_t cycles = 1;  // more if the access conflicts with itself
};

// One cycle in which an access had a port and a slot, but another had its banks.
struct BankClash {
    uint32_t waiter;
    uint32_t holder;
};

// Ideal banks never conflict.
enum class Banks { Real, Ideal };

BankUse bank_use(const isa::VectorFootprint& footprint, bool write, const BankGeometry& geometry);

// Whether some group would have to serve more than `limit` of these banks in one cycle.
bool overloads_a_group(uint64_t banks, uint32_t limit, const BankGeometry& geometry);

}  // namespace davsim::model
