// Maps the rows of an access to banks and groups, and counts its conflicts.
#include "model/vector/core/banks.h"

#include <algorithm>
#include <array>
#include <bit>

namespace davsim::model {
namespace {

uint64_t low_bits(uint32_t count) { return count == 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1; }

uint32_t divide_up(uint32_t amount, uint32_t by) { return (amount + by - 1) / by; }

}  // namespace

BankUse bank_use(const isa::VectorFootprint& footprint, bool write, const BankGeometry& geometry) {
    const int row_shift = std::countr_zero(geometry.row_bytes);
    const uint32_t banks = geometry.groups * geometry.banks_per_group;
    const uint32_t offset = footprint.address & (geometry.row_bytes - 1);
    const uint32_t rows = (offset + footprint.bytes + geometry.row_bytes - 1) >> row_shift;
    // Accesses to one address merge.
    const uint32_t runs = footprint.stride == 0 ? std::min(footprint.count, 1U) : footprint.count;
    const uint32_t group_limit = write ? geometry.group_writes : geometry.group_reads;

    // Most accesses are one run that meets each bank at most once.
    if (runs == 1 && rows <= banks) {
        const uint32_t first = (footprint.address >> row_shift) & (banks - 1);
        const uint64_t wrapped = first == 0 ? 0 : low_bits(rows) >> (banks - first);
        const uint32_t rows_a_cycle = geometry.groups * group_limit;
        return {(low_bits(rows) << first | wrapped) & low_bits(banks),
                rows <= rows_a_cycle ? 1 : divide_up(rows, rows_a_cycle)};
    }

    BankUse use;
    std::array<uint16_t, 64> per_bank{};
    std::array<uint16_t, 16> per_group{};
    uint32_t busiest_group = 0;
    for (uint32_t run = 0; run < runs; ++run) {
        const uint64_t first = (footprint.address + run * footprint.stride) >> row_shift;
        for (uint32_t row = 0; row < rows; ++row) {
            const uint32_t bank = (first + row) & (banks - 1);
            use.banks |= uint64_t{1} << bank;
            use.cycles = std::max<uint32_t>(use.cycles, ++per_bank[bank]);
            busiest_group = std::max<uint32_t>(busiest_group, ++per_group[bank & (geometry.groups - 1)]);
        }
    }
    use.cycles = std::max(use.cycles, divide_up(busiest_group, group_limit));
    return use;
}

bool overloads_a_group(uint64_t banks, uint32_t limit, const BankGeometry& geometry) {
    if (limit >= geometry.banks_per_group) return false;
    uint64_t first_group = 0;
    for (uint32_t bank = 0; bank < geometry.banks_per_group; ++bank) {
        first_group |= uint64_t{1} << (bank * geometry.groups);
    }
    for (uint32_t group = 0; group < geometry.groups; ++group) {
        if (static_cast<uint32_t>(std::popcount(banks & first_group << group)) > limit) return true;
    }
    return false;
}

}  // namespace davsim::model
