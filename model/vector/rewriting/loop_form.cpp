#include "model/vector/rewriting/loop_form.h"

#include <algorithm>
#include <set>
#include <variant>

#include "isa/formats/types.h"
#include "isa/vector/table/table.h"
#include "model/vector/compiler/simplifying.h"
#include "model/vector/rewriting/stored_values.h"

namespace davsim::model {
namespace {

using isa::LoadDistribution;
using isa::StoreDistribution;
using isa::VectorClass;
using isa::VectorInstruction;
using isa::VectorOp;

// Calls with repeats reach whole registers by block strides of 1.
VectorInstruction without_stride(VectorInstruction access) {
    if (access.scalar != 1) return access;
    if (access.op == VectorOp::Vsldb) return {.op = VectorOp::Vlds, .type = access.type, .address = access.address};
    if (access.op == VectorOp::Vsstb)
        return {
            .op = VectorOp::Vsts, .type = access.type, .a = access.a, .mask = access.mask, .address = access.address};
    return access;
}

// Makes a load or a store reach only one of `parts` equal parts of its bytes. False if no distribution does that.
bool narrow(VectorInstruction& access, uint32_t part, uint32_t parts) {
    const uint32_t whole = isa::footprint(access).bytes, bytes = whole / parts;
    if (whole <= isa::kBlockBytes) return true;  // a broadcast
    const bool is_half = bytes == isa::kRegisterBytes / 2;
    if (!is_half && bytes != isa::kRegisterBytes / 4) return false;
    access.address += uint64_t{part} * bytes;
    if (access.op == VectorOp::Vlds) {
        access.variant = static_cast<uint8_t>(is_half ? LoadDistribution::UnpackB16 : LoadDistribution::Unpack4B8);
    } else if (access.op == VectorOp::Vsts) {
        access.variant = static_cast<uint8_t>(is_half ? StoreDistribution::PackB32 : StoreDistribution::Pack4B32);
    }
    return access.op == VectorOp::Vlds || access.op == VectorOp::Vsts;
}

// Calls with repeats spread and pack narrow elements in registers, where an author lets the load or the store do it.
void fold_packing(std::vector<VectorInstruction>& code) {
    const auto is_lower = [](const VectorInstruction& instruction, VectorOp op) {
        return instruction.op == op && isa::Half{instruction.variant} == isa::Half::Lower &&
               instruction.a != isa::kUnwritten;
    };
    const auto halved = [](VectorInstruction access) {
        return isa::footprint(access).bytes > isa::kBlockBytes && narrow(access, 0, 2) ? std::optional(access)
                                                                                       : std::nullopt;
    };
    for (VectorInstruction& instruction : code) {
        if (is_lower(instruction, VectorOp::Vunpack) && code[isa::producer_of(instruction.a)].op == VectorOp::Vlds) {
            instruction = halved(code[isa::producer_of(instruction.a)]).value_or(instruction);
        }
        while (instruction.op == VectorOp::Vsts && instruction.a != isa::kUnwritten &&
               is_lower(code[isa::producer_of(instruction.a)], VectorOp::Vpack)) {
            const std::optional<VectorInstruction> packing = halved(instruction);
            if (!packing) break;
            const isa::Value wide = code[isa::producer_of(instruction.a)].a;
            instruction = *packing;
            instruction.a = wide;
        }
    }
}

// A library may put a scalar into a register, where an author uses the instruction that takes it.
void fold_scalars(std::vector<VectorInstruction>& code) {
    using enum VectorOp;
    constexpr std::array kForms{std::pair(Vadd, Vadds), std::pair(Vmul, Vmuls), std::pair(Vmax, Vmaxs),
                                std::pair(Vmin, Vmins)};
    for (VectorInstruction& instruction : code) {
        const auto* form = std::ranges::find(kForms, instruction.op, &std::pair<VectorOp, VectorOp>::first);
        if (form == kForms.end() || instruction.b == isa::kUnwritten) continue;
        const VectorInstruction& source = code[isa::producer_of(instruction.b)];
        if (source.op != Vbr) continue;
        instruction.op = form->second;
        instruction.scalar = source.scalar;
        instruction.b = isa::kUnwritten;
    }
}

// A library cannot tell whether its repeats overlap, and puts barriers between them. An author can.
bool needs_barriers(VectorCode function) {
    if (std::ranges::count(function, VectorOp::MemBar, &VectorInstruction::op) == 0) return false;
    StoredValues<std::monostate> stored;
    return std::ranges::any_of(function, [&](const VectorInstruction& instruction) {
        const VectorClass kind = isa::info(instruction.op).op_class;
        if (kind == VectorClass::Store) stored.add(Reach::of(instruction, 1), {});
        return kind == VectorClass::Load && !stored.within(Reach::of(instruction, 1)).empty();
    });
}

// What combines two registers as this combines the lanes of one.
std::optional<VectorOp> lanewise_form(VectorOp reduction) {
    switch (reduction) {
        case VectorOp::Vcadd: return VectorOp::Vadd;
        case VectorOp::Vcmax: return VectorOp::Vmax;
        case VectorOp::Vcmin: return VectorOp::Vmin;
        default: return std::nullopt;
    }
}

struct Reduction {
    std::optional<VectorInstruction> across_lanes;
    std::set<uint64_t> sources;     // registers that it loads, and has not stored itself
    std::vector<uint64_t> results;  // what its last stage stores
};

std::optional<Reduction> reduction_in(std::span<const VectorCode> functions) {
    using enum VectorOp;
    constexpr std::array kHelpers{Vadd, Vmax, Vmin, Vsel, Vmov, Vdup, Vdups, Vbr};
    Reduction found;
    std::set<uint64_t> scratch;
    const auto end_stage = [&] {
        scratch.insert(found.results.begin(), found.results.end());
        found.results.clear();
    };
    for (const VectorCode function : functions) {
        end_stage();
        for (const VectorInstruction& given : function) {
            const VectorInstruction instruction = without_stride(given);
            const isa::VectorOpInfo& info = isa::info(instruction.op);
            if (lanewise_form(instruction.op)) {
                if (found.across_lanes && found.across_lanes->op != instruction.op) return std::nullopt;
                found.across_lanes = instruction;
            } else if (instruction.op == Vlds) {
                if (!scratch.contains(instruction.address)) found.sources.insert(instruction.address);
            } else if (instruction.op == Vsts || instruction.op == Vstus) {
                found.results.push_back(instruction.address);
            } else if (instruction.op == MemBar) {
                end_stage();
            } else if (info.op_class != VectorClass::Marker && info.family != isa::VectorFamily::Predicates &&
                       instruction.op != Movp && instruction.op != Vstas &&
                       std::ranges::count(kHelpers, instruction.op) == 0) {
                return std::nullopt;
            }
        }
    }
    const bool has_equal_rows =
        !found.results.empty() && !found.sources.empty() && found.sources.size() % found.results.size() == 0;
    return found.across_lanes && has_equal_rows ? std::optional(found) : std::nullopt;
}

}  // namespace

std::optional<LoopForm> LoopForm::of(VectorCode given) {
    std::vector<VectorInstruction> function(given.size());
    std::ranges::transform(given, function.begin(), without_stride);
    fold_packing(function);
    fold_scalars(function);
    if (std::optional<Listing> live = without_dead_values(function)) function = std::move(live->instructions);
    if (needs_barriers(function)) return std::nullopt;

    std::vector<uint32_t> kept, starts;
    bool is_innermost = false;
    uint8_t depth = 0;
    for (uint32_t at = 0; at < function.size(); ++at) {
        const VectorInstruction& instruction = function[at];
        const VectorClass kind = isa::info(instruction.op).op_class;
        if (instruction.op == VectorOp::LoopBegin) {
            if (instruction.variant == 0 && !starts.empty()) return std::nullopt;
            if (starts.empty()) starts.push_back(kept.size());
            depth = instruction.variant;
            is_innermost = true;
        } else if (instruction.op == VectorOp::LoopNext) {
            is_innermost &= instruction.variant == depth;
            if (is_innermost) starts.push_back(kept.size());
        } else if (kind == VectorClass::Compute || isa::footprint(instruction).count == 1) {
            kept.push_back(at);
        } else if (kind != VectorClass::Barrier) {
            return std::nullopt;
        }
    }
    if (starts.size() < 2) starts = {0, static_cast<uint32_t>(kept.size())};
    return LoopForm{reordered(function, kept).instructions, std::move(starts)};
}

std::optional<LoopForm> LoopForm::of_reduction(std::span<const VectorCode> functions) {
    const std::optional<Reduction> reduction = reduction_in(functions);
    if (!reduction) return std::nullopt;
    const VectorInstruction& across = *reduction->across_lanes;
    const isa::Type type = across.source_type;
    const size_t rows = reduction->results.size(), row_length = reduction->sources.size() / rows;
    const auto first_lane = isa::bytes_of(across.type) == 2 ? StoreDistribution::FirstB16 : StoreDistribution::FirstB32;

    LoopForm form;
    const auto add = [&](const VectorInstruction& instruction) {
        form.code.push_back(instruction);
        return isa::result_of(form.code.size() - 1);
    };
    const isa::Value all = add({.op = VectorOp::Pset, .type = type});
    const isa::Value identity = add({.op = VectorOp::Vbr, .type = type});
    auto source = reduction->sources.begin();
    for (const uint64_t result : reduction->results) {
        isa::Value folded = identity;
        for (size_t step = 0; step < row_length; ++step) {
            form.starts.push_back(form.code.size());
            const isa::Value next = add({.op = VectorOp::Vlds, .type = type, .address = *source++});
            folded = row_length == 1
                         ? next
                         : add({.op = *lanewise_form(across.op), .type = type, .a = folded, .b = next, .mask = all});
        }
        if (rows == 1) form.starts.push_back(form.code.size());
        add({.op = VectorOp::Vsts,
             .type = across.type,
             .variant = static_cast<uint8_t>(first_lane),
             .a = add({.op = across.op, .type = across.type, .source_type = type, .a = folded, .mask = all}),
             .mask = all,
             .address = result});
    }
    if (rows > 1) form.starts.push_back(form.code.size());
    return form;
}

uint32_t LoopForm::lane_bytes() const {
    uint32_t widest = 1;
    for (const VectorInstruction& instruction : code) {
        if (isa::info(instruction.op).op_class == VectorClass::Compute)
            widest = std::max({widest, isa::bytes_of(instruction.type), isa::bytes_of(instruction.source_type)});
    }
    return widest;
}

std::optional<LoopForm> LoopForm::widened(uint32_t to_lane_bytes, size_t count) const {
    const uint32_t parts = to_lane_bytes / lane_bytes();
    if ((count + parts - 1) / parts != iterations()) return std::nullopt;
    if (parts == 1) return *this;

    LoopForm wide;
    Renaming names(code);
    const auto copy = [&](uint32_t at) -> VectorInstruction& {
        names.name_results(at, isa::result_of(wide.code.size()));
        return wide.code.emplace_back(names.renamed(at));
    };
    for (uint32_t at = 0; at < starts.front(); ++at) copy(at);
    for (size_t number = 0; number < count; ++number) {
        wide.starts.push_back(wide.code.size());
        const uint32_t part = number % parts;
        for (uint32_t at = starts[number / parts]; at < starts[number / parts + 1]; ++at) {
            VectorInstruction& instruction = copy(at);
            if (instruction.op == VectorOp::Plt) {
                instruction.type = to_lane_bytes == 2 ? isa::Type::U16 : isa::Type::U32;
                instruction.scalar -=
                    std::min<uint64_t>(instruction.scalar, part * isa::kRegisterBytes / to_lane_bytes);
            }
            if (isa::info(instruction.op).op_class != VectorClass::Compute && !narrow(instruction, part, parts))
                return std::nullopt;
        }
    }
    wide.starts.push_back(wide.code.size());
    for (uint32_t at = starts.back(); at < code.size(); ++at) copy(at);
    return wide;
}

}  // namespace davsim::model
