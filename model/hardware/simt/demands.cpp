#include "model/hardware/simt/demands.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>

namespace davsim::model {
namespace {

// The pieces of memory that an access touches, each of 2 to the `shift` bytes.
struct Pieces {
    Pieces(const WarpInstruction& access, int shift) {
        // Most accesses repeat their neighbour's piece or none at all, and neither needs a search.
        std::bitset<512> seen;
        size_t last = 0;
        each_lane_of(access.lanes, [&](uint32_t lane) {
            const uint64_t piece = access.addresses[lane] >> shift;
            if (count == 0 || numbers[last] != piece) {
                const size_t hash = (piece ^ piece >> 9) % seen.size();
                last =
                    seen[hash] ? std::find(numbers.begin(), numbers.begin() + count, piece) - numbers.begin() : count;
                seen[hash] = true;
                if (last == count) numbers[count++] = piece;
            }
            ++lanes[last];
        });
    }

    size_t count = 0;
    std::array<uint64_t, isa::kWarpLanes> numbers;
    std::array<uint8_t, isa::kWarpLanes> lanes{};
};

uint8_t fewest_pieces(const WarpInstruction& access, uint32_t piece_bytes, size_t most) {
    const size_t bytes = size_t{access.bytes} * std::popcount(access.lanes);
    return std::min((bytes + piece_bytes - 1) / piece_bytes, most);
}

// A value that finds no register is stored once and loaded again, but a short step touches few values.
void add_step(const isa::ThreadStep& step, const SimtSettings& settings, uint32_t registers, Demand& demand) {
    demand.slots = 0;
    demand.instructions = 0;
    for (const isa::ThreadWork& work : std::span(step.work, step.works)) {
        const auto kind = static_cast<size_t>(work.kind);
        if (kind >= settings.slots.size())
            throw isa::Fault(isa::FaultKind::Unsupported, fmt::format("davsim lacks kind {} of SIMT work", kind));
        demand.slots += settings.slots[kind] * work.count;
        demand.instructions += work.count;
    }
    const auto wanted = static_cast<uint32_t>(step.live_registers * settings.registers_per_value);
    if (wanted <= registers) return;
    const uint32_t excess = wanted - registers;
    demand.spills = std::min(2 * excess, (demand.instructions * excess + wanted - 1) / wanted);
    demand.slots += settings.slots[static_cast<size_t>(isa::ThreadWorkKind::Stack)] * demand.spills;
    demand.instructions += demand.spills;
}

// Lanes share a word of a bank, unless each must update it.
void add_ub_access(const WarpInstruction& access, const SimtSettings::Ub& ub, Demand& demand) {
    const Pieces words(access, std::countr_zero(ub.bank_bytes));
    std::array<uint8_t, 256> passes{};
    for (size_t at = 0; at < words.count; ++at) {
        uint8_t& of_bank = passes[words.numbers[at] & (ub.banks - 1)];
        of_bank += access.action == WarpAction::Atomic ? words.lanes[at] : 1;
        demand.transactions = std::max(demand.transactions, of_bank);
    }
    demand.least_transactions = fewest_pieces(access, ub.banks * ub.bank_bytes, demand.transactions);
}

}  // namespace

void Demands::assign(std::span<const WarpInstruction> instructions, const SimtSettings& settings, uint32_t registers) {
    demands_.clear();
    lines_.clear();
    next_ = 0;
    for (const WarpInstruction& each : instructions) {
        Demand& demand = demands_.emplace_back(
            Demand{each.site, each.step, each.lanes, each.action, each.space, each.bytes, each.flags});
        if (each.step != nullptr) add_step(*each.step, settings, registers, demand);
        if (each.bytes == 0) continue;
        demand.slots = demand.instructions = std::max(1U, each.bytes / settings.cache.widest_access);
        if (each.action == WarpAction::Atomic) demand.collisions = std::popcount(each.lanes) - Pieces(each, 0).count;
        each.space == isa::Space::UB ? add_ub_access(each, settings.ub, demand) : add_gm_access(each, settings, demand);
    }
}

void Demands::add_gm_access(const WarpInstruction& access, const SimtSettings& settings, Demand& demand) {
    const int shift = std::countr_zero(settings.cache.line_bytes);
    const Pieces lines(access, shift);
    demand.first_line = lines_.size();
    demand.transactions = lines.count;
    demand.least_transactions = fewest_pieces(access, settings.cache.line_bytes, lines.count);
    lines_.insert(lines_.end(), lines.numbers.begin(), lines.numbers.begin() + lines.count);

    const uint64_t first = access.addresses[std::countr_zero(access.lanes)];
    const uint64_t last = access.addresses[std::bit_width(access.lanes) - 1];
    demand.has_gaps =
        demand.instructions > 1 || last - first != uint64_t{access.bytes} * (std::popcount(access.lanes) - 1);
    if (access.action != WarpAction::Atomic) return;
    if (!is_posted(demand)) {
        lines_.insert(lines_.end(), lines.lanes.begin(), lines.lanes.begin() + lines.count);
        return;
    }
    const Pieces elements(access, 0);
    for (const uint64_t line : std::span(lines.numbers).first(lines.count)) {
        uint8_t turns = 0;
        for (size_t at = 0; at < elements.count; ++at) {
            if (elements.numbers[at] >> shift == line) turns = std::max(turns, elements.lanes[at]);
        }
        lines_.push_back(turns);
    }
}

}  // namespace davsim::model
