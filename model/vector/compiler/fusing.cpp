#include "model/vector/compiler/fusing.h"

#include <algorithm>

#include "isa/vector/table/table.h"

namespace davsim::model {
namespace {

using isa::Value;
using isa::VectorClass;
using isa::VectorInstruction;
using isa::VectorOp;

// The vendor says only that fused code must not grow too large.
constexpr uint32_t kLongestBody = 512;

VectorClass class_of(const VectorInstruction& instruction) { return isa::info(instruction.op).op_class; }

bool loads_whole_register(const VectorInstruction& load) {
    return load.op == VectorOp::Vlds && load.variant == static_cast<uint8_t>(isa::LoadDistribution::Normal);
}

bool stores_whole_register(const VectorInstruction& store) {
    return store.op == VectorOp::Vsts && store.variant <= static_cast<uint8_t>(isa::StoreDistribution::NormalB32);
}

// A function cut at its loop markers into basic blocks: what precedes a loop, each iteration, and what follows.
class Blocks {
public:
    struct Access {
        uint64_t address;
        uint32_t bytes;
        uint32_t block;
    };

    // Nothing if it has a barrier, a very long block, or an access that may lead anywhere.
    static std::optional<Blocks> of(VectorCode code) {
        Blocks blocks;
        for (uint32_t begin = 0, at = 0; at <= code.size(); ++at) {
            if (at < code.size() && class_of(code[at]) != VectorClass::Marker) continue;
            if (at - begin > kLongestBody || !blocks.note_accesses(code.subspan(begin, at - begin)))
                return std::nullopt;
            blocks.ends.push_back(at);
            begin = at + 1;
        }
        return blocks;
    }

    uint32_t begin(size_t block) const { return block == 0 ? 0 : ends[block - 1] + 1; }

    std::vector<uint32_t> ends;  // a marker, or the end of the function
    std::vector<Access> loads, stores;

private:
    bool note_accesses(VectorCode block) {
        const double share = active_share(block);
        for (const VectorInstruction& instruction : block) {
            const VectorClass kind = class_of(instruction);
            if (kind == VectorClass::Compute) continue;
            const isa::VectorFootprint footprint = isa::footprint(instruction);
            if (kind == VectorClass::Barrier || footprint.count != 1) return false;
            (kind == VectorClass::Load ? loads : stores)
                .push_back({footprint.address, std::max(1U, static_cast<uint32_t>(footprint.bytes * share)),
                            static_cast<uint32_t>(ends.size())});
        }
        return true;
    }
};

// Whether accesses of the two lists meet only at one address and in one iteration. Sorts the first list.
bool meet_in_step(std::vector<Blocks::Access>& earlier, const std::vector<Blocks::Access>& later) {
    constexpr uint64_t kWidest = 2 * isa::kRegisterBytes;
    std::ranges::sort(earlier, {}, &Blocks::Access::address);
    for (const Blocks::Access& access : later) {
        const uint64_t lowest = access.address - std::min(access.address, kWidest);
        for (auto other = std::ranges::lower_bound(earlier, lowest, {}, &Blocks::Access::address);
             other != earlier.end() && other->address < access.address + access.bytes; ++other) {
            if (other->address + other->bytes <= access.address) continue;
            if (other->address != access.address || other->block != access.block) return false;
        }
    }
    return true;
}

class LoopFuser {
public:
    LoopFuser(VectorCode first, VectorCode second) : first_(first), second_(second) {
        code_.reserve(first.size() + second.size());
    }

    std::optional<std::vector<VectorInstruction>> run(const Blocks& first, const Blocks& second) && {
        for (size_t block = 0; block < first.ends.size(); ++block) {
            block_begin_ = code_.size();
            for (uint32_t at = first.begin(block); at < first.ends[block]; ++at) append(first_, at);
            for (uint32_t at = second.begin(block); at < second.ends[block]; ++at) {
                if (!add_from_second(at)) return std::nullopt;
            }
            if (block + 1 == first.ends.size()) break;
            if (!alike(first_.code[first.ends[block]], second_.code[second.ends[block]])) return std::nullopt;
            append(first_, first.ends[block]);
        }
        std::vector<uint32_t> kept;
        kept.reserve(code_.size());
        std::ranges::sort(overwritten_);
        for (uint32_t at = 0; at < code_.size(); ++at) {
            if (!std::ranges::binary_search(overwritten_, at)) kept.push_back(at);
        }
        return reordered(code_, kept).instructions;
    }

private:
    void append(Renaming& part, uint32_t at) {
        part.name_results(at, isa::result_of(code_.size()));
        code_.push_back(part.renamed(at));
    }

    // False if it needs a barrier after a store of the same iteration.
    bool add_from_second(uint32_t at) {
        const VectorInstruction instruction = second_.renamed(at);
        const VectorClass kind = class_of(instruction);
        for (uint32_t before = code_.size(); before-- > block_begin_;) {
            const VectorInstruction& earlier = code_[before];
            if (kind != VectorClass::Store && alike(earlier, instruction)) {
                second_.name_results(at, isa::result_of(before));
                return true;
            }
            if (kind == VectorClass::Compute || earlier.address != instruction.address ||
                class_of(earlier) != VectorClass::Store)
                continue;
            if (!stores_whole_register(earlier)) return false;
            if (loads_whole_register(instruction)) {
                second_.name_results(at, earlier.a);
                return true;
            }
            if (!stores_whole_register(instruction)) return false;
            overwritten_.push_back(before);
            break;
        }
        append(second_, at);
        return true;
    }

    Renaming first_, second_;
    std::vector<VectorInstruction> code_;
    uint32_t block_begin_ = 0;
    std::vector<uint32_t> overwritten_;
};

bool overlap(const std::vector<isa::Region>& some, const std::vector<isa::Region>& others) {
    return std::ranges::any_of(some, [&](const isa::Region& one) {
        return std::ranges::any_of(others, [&](const isa::Region& other) {
            return one.address < other.address + other.bytes && other.address < one.address + one.bytes;
        });
    });
}

}  // namespace

bool may_fuse(VectorCode code) {
    return std::ranges::none_of(code, [](const VectorInstruction& instruction) {
        const bool is_software_loop = instruction.op == VectorOp::LoopBegin && instruction.scalar != 0;
        return is_software_loop || instruction.op == VectorOp::Vsldb || instruction.op == VectorOp::Vsstb;
    });
}

std::optional<std::vector<VectorInstruction>> with_loops_fused(VectorCode first, VectorCode second) {
    std::optional<Blocks> earlier = Blocks::of(first);
    const std::optional<Blocks> later = Blocks::of(second);
    if (!earlier || !later || earlier->ends.size() != later->ends.size()) return std::nullopt;
    if (!meet_in_step(earlier->stores, later->loads) || !meet_in_step(earlier->stores, later->stores) ||
        !meet_in_step(earlier->loads, later->stores))
        return std::nullopt;
    return LoopFuser(first, second).run(*earlier, *later);
}

std::optional<isa::Barrier> barrier_between(const isa::Footprint& first, const isa::Footprint& second) {
    // Stores that follow mostly wait for the loads that this holds back, so one barrier is enough.
    if (overlap(first.writes, second.reads)) return isa::Barrier{isa::kVectorStore, isa::kVectorLoad};
    if (overlap(first.writes, second.writes)) return isa::Barrier{isa::kVectorStore, isa::kVectorStore};
    if (overlap(first.reads, second.writes)) return isa::Barrier{isa::kVectorLoad, isa::kVectorStore};
    return std::nullopt;
}

std::vector<VectorInstruction> in_sequence(VectorCode first, std::optional<isa::Barrier> barrier, VectorCode second) {
    std::vector<VectorInstruction> code;
    code.reserve(first.size() + 1 + second.size());
    code.assign(first.begin(), first.end());
    if (barrier) code.push_back({.op = VectorOp::MemBar, .variant = barrier->encode()});
    const Value shift = isa::result_of(code.size()) - isa::result_of(0);
    for (VectorInstruction instruction : second) {
        for (const auto field : kOperandFields) {
            if (instruction.*field != isa::kUnwritten) instruction.*field += shift;
        }
        code.push_back(instruction);
    }
    return code;
}

}  // namespace davsim::model
