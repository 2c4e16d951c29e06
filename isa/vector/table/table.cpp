// The table of vector instructions.
#include "isa/vector/table/table.h"

#include <algorithm>
#include <array>

#include "isa/base/fault.h"
#include "isa/formats/types.h"
#include "isa/vector/table/distributions.h"
#include "isa/vector/table/packed_bits.h"

namespace davsim::isa {
namespace {

using enum VectorOp;
using enum VectorFamily;

constexpr RegisterKind kN = RegisterKind::None, kV = RegisterKind::Vector, kP = RegisterKind::Predicate,
                       kA = RegisterKind::Align;

// clang-format off
constexpr auto kTable = std::to_array<VectorOpInfo>({
    //                                                  results  a   b   c   mask
    {MemBar,      "mem_bar",      VectorClass::Barrier, kN, kN, {kN, kN, kN, kN}, None},
    {LoopBegin,   "loop_begin",   VectorClass::Marker,  kN, kN, {kN, kN, kN, kN}, None},
    {LoopNext,    "loop_next",    VectorClass::Marker,  kN, kN, {kN, kN, kN, kN}, None},
    {Pset,        "pset",         VectorClass::Compute, kP, kN, {kN, kN, kN, kN}, Predicates},
    {Plt,         "plt",          VectorClass::Compute, kP, kN, {kN, kN, kN, kN}, Predicates},
    {Pand,        "pand",         VectorClass::Compute, kP, kN, {kP, kP, kN, kP}, Predicates},
    {Por,         "por",          VectorClass::Compute, kP, kN, {kP, kP, kN, kP}, Predicates},
    {Pxor,        "pxor",         VectorClass::Compute, kP, kN, {kP, kP, kN, kP}, Predicates},
    {Psel,        "psel",         VectorClass::Compute, kP, kN, {kP, kP, kN, kP}, Predicates},
    {Pnot,        "pnot",         VectorClass::Compute, kP, kN, {kP, kN, kN, kP}, Predicates},
    {Ppack,       "ppack",        VectorClass::Compute, kP, kN, {kP, kN, kN, kN}, Movement},
    {Punpack,     "punpack",      VectorClass::Compute, kP, kN, {kP, kN, kN, kN}, Movement},
    {Pintlv,      "pintlv",       VectorClass::Compute, kP, kP, {kP, kP, kN, kN}, Movement},
    {Pdintlv,     "pdintlv",      VectorClass::Compute, kP, kP, {kP, kP, kN, kN}, Movement},
    {Vlds,        "vlds",         VectorClass::Load,    kV, kN, {kN, kN, kN, kN}, Loads},
    {VldsPair,    "vlds_pair",    VectorClass::Load,    kV, kV, {kN, kN, kN, kN}, Loads},
    {Vsldb,       "vsldb",        VectorClass::Load,    kV, kN, {kN, kN, kN, kP}, Loads},
    {Vldas,       "vldas",        VectorClass::Load,    kA, kN, {kN, kN, kN, kN}, Loads},
    {Vldus,       "vldus",        VectorClass::Load,    kV, kA, {kN, kN, kA, kN}, Loads},
    {Vgather2,    "vgather2",     VectorClass::Load,    kV, kN, {kV, kN, kN, kP}, Loads},
    {Vsts,        "vsts",         VectorClass::Store,   kN, kN, {kV, kN, kN, kP}, Stores},
    {VstsPair,    "vsts_pair",    VectorClass::Store,   kN, kN, {kV, kV, kN, kP}, Stores},
    {Vsstb,       "vsstb",        VectorClass::Store,   kN, kN, {kV, kN, kN, kP}, Stores},
    {Vstus,       "vstus",        VectorClass::Store,   kA, kN, {kV, kN, kA, kN}, Stores},
    {Vstas,       "vstas",        VectorClass::Store,   kA, kN, {kN, kN, kA, kN}, Stores},
    {ScalarStore, "scalar_store", VectorClass::Store,   kN, kN, {kN, kN, kN, kN}, Stores},
    {Vadd,        "vadd",         VectorClass::Compute, kV, kN, {kV, kV, kV, kP}, Arithmetic},
    {Vsub,        "vsub",         VectorClass::Compute, kV, kN, {kV, kV, kV, kP}, Arithmetic},
    {Vmul,        "vmul",         VectorClass::Compute, kV, kN, {kV, kV, kV, kP}, Arithmetic},
    {Vdiv,        "vdiv",         VectorClass::Compute, kV, kN, {kV, kV, kV, kP}, Arithmetic},
    {Vmax,        "vmax",         VectorClass::Compute, kV, kN, {kV, kV, kV, kP}, Arithmetic},
    {Vmin,        "vmin",         VectorClass::Compute, kV, kN, {kV, kV, kV, kP}, Arithmetic},
    {Vand,        "vand",         VectorClass::Compute, kV, kN, {kV, kV, kV, kP}, Arithmetic},
    {Vor,         "vor",          VectorClass::Compute, kV, kN, {kV, kV, kV, kP}, Arithmetic},
    {Vxor,        "vxor",         VectorClass::Compute, kV, kN, {kV, kV, kV, kP}, Arithmetic},
    {Vshl,        "vshl",         VectorClass::Compute, kV, kN, {kV, kV, kV, kP}, Arithmetic},
    {Vshr,        "vshr",         VectorClass::Compute, kV, kN, {kV, kV, kV, kP}, Arithmetic},
    {Vadds,       "vadds",        VectorClass::Compute, kV, kN, {kV, kN, kV, kP}, Arithmetic},
    {Vmuls,       "vmuls",        VectorClass::Compute, kV, kN, {kV, kN, kV, kP}, Arithmetic},
    {Vmaxs,       "vmaxs",        VectorClass::Compute, kV, kN, {kV, kN, kV, kP}, Arithmetic},
    {Vmins,       "vmins",        VectorClass::Compute, kV, kN, {kV, kN, kV, kP}, Arithmetic},
    {Vshls,       "vshls",        VectorClass::Compute, kV, kN, {kV, kN, kV, kP}, Arithmetic},
    {Vshrs,       "vshrs",        VectorClass::Compute, kV, kN, {kV, kN, kV, kP}, Arithmetic},
    {Vabs,        "vabs",         VectorClass::Compute, kV, kN, {kV, kN, kV, kP}, Arithmetic},
    {Vneg,        "vneg",         VectorClass::Compute, kV, kN, {kV, kN, kV, kP}, Arithmetic},
    {Vnot,        "vnot",         VectorClass::Compute, kV, kN, {kV, kN, kV, kP}, Arithmetic},
    {Vrelu,       "vrelu",        VectorClass::Compute, kV, kN, {kV, kN, kV, kP}, Arithmetic},
    {Vexp,        "vexp",         VectorClass::Compute, kV, kN, {kV, kN, kV, kP}, Arithmetic},
    {Vln,         "vln",          VectorClass::Compute, kV, kN, {kV, kN, kV, kP}, Arithmetic},
    {Vsqrt,       "vsqrt",        VectorClass::Compute, kV, kN, {kV, kN, kV, kP}, Arithmetic},
    {Vmov,        "vmov",         VectorClass::Compute, kV, kN, {kV, kN, kV, kP}, Movement},
    {Vtrc,        "vtrc",         VectorClass::Compute, kV, kN, {kV, kN, kV, kP}, Conversions},
    {Vdups,       "vdups",        VectorClass::Compute, kV, kN, {kN, kN, kV, kP}, Movement},
    {Vdup,        "vdup",         VectorClass::Compute, kV, kN, {kV, kN, kV, kP}, Movement},
    {Vcvt,        "vcvt",         VectorClass::Compute, kV, kN, {kV, kN, kN, kP}, Conversions},
    {Vbr,         "vbr",          VectorClass::Compute, kV, kN, {kN, kN, kN, kN}, Movement},
    {Vci,         "vci",          VectorClass::Compute, kV, kN, {kN, kN, kN, kN}, Movement},
    {Vcmp,        "vcmp",         VectorClass::Compute, kP, kN, {kV, kV, kN, kP}, Comparisons},
    {Vcmps,       "vcmps",        VectorClass::Compute, kP, kN, {kV, kN, kN, kP}, Comparisons},
    {Vsel,        "vsel",         VectorClass::Compute, kV, kN, {kV, kV, kN, kP}, Movement},
    {Vcadd,       "vcadd",        VectorClass::Compute, kV, kN, {kV, kN, kN, kP}, Reductions},
    {Vcmax,       "vcmax",        VectorClass::Compute, kV, kN, {kV, kN, kN, kP}, Reductions},
    {Vcmin,       "vcmin",        VectorClass::Compute, kV, kN, {kV, kN, kN, kP}, Reductions},
    {Vcgadd,      "vcgadd",       VectorClass::Compute, kV, kN, {kV, kN, kN, kP}, Reductions},
    {Vcgmax,      "vcgmax",       VectorClass::Compute, kV, kN, {kV, kN, kN, kP}, Reductions},
    {Vcgmin,      "vcgmin",       VectorClass::Compute, kV, kN, {kV, kN, kN, kP}, Reductions},
    {Vintlv,      "vintlv",       VectorClass::Compute, kV, kV, {kV, kV, kN, kN}, Movement},
    {Vdintlv,     "vdintlv",      VectorClass::Compute, kV, kV, {kV, kV, kN, kN}, Movement},
    {Vpack,       "vpack",        VectorClass::Compute, kV, kN, {kV, kN, kN, kN}, Movement},
    {Vunpack,     "vunpack",      VectorClass::Compute, kV, kN, {kV, kN, kN, kN}, Movement},
    {Vselr,       "vselr",        VectorClass::Compute, kV, kN, {kV, kV, kN, kN}, Movement},
    {Vmula,       "vmula",        VectorClass::Compute, kV, kN, {kV, kV, kV, kP}, Compound, true},
    {Vmadd,       "vmadd",        VectorClass::Compute, kV, kN, {kV, kV, kV, kP}, Compound, true},
    {Vaxpy,       "vaxpy",        VectorClass::Compute, kV, kN, {kV, kN, kV, kP}, Compound, true},
    {Vmull,       "vmull",        VectorClass::Compute, kV, kV, {kV, kV, kN, kP}, Carries},
    {Vabsdif,     "vabsdif",      VectorClass::Compute, kV, kN, {kV, kV, kV, kP}, Compound},
    {Vmod,        "vmod",         VectorClass::Compute, kV, kN, {kV, kV, kV, kP}, Compound},
    {Vprelu,      "vprelu",       VectorClass::Compute, kV, kN, {kV, kV, kV, kP}, Compound},
    {Vlrelu,      "vlrelu",       VectorClass::Compute, kV, kN, {kV, kN, kV, kP}, Compound},
    {Vexpdif,     "vexpdif",      VectorClass::Compute, kV, kN, {kV, kV, kN, kP}, Compound},
    {Vmulscvt,    "vmulscvt",     VectorClass::Compute, kV, kN, {kV, kN, kN, kP}, Compound},
    {Vaddc,       "vaddc",        VectorClass::Compute, kV, kP, {kV, kV, kN, kP}, Carries},
    {Vsubc,       "vsubc",        VectorClass::Compute, kV, kP, {kV, kV, kN, kP}, Carries},
    {Vaddcs,      "vaddcs",       VectorClass::Compute, kV, kP, {kV, kV, kP, kP}, Carries},
    {Vsubcs,      "vsubcs",       VectorClass::Compute, kV, kP, {kV, kV, kP, kP}, Carries},
    {Vcpadd,      "vcpadd",       VectorClass::Compute, kV, kN, {kV, kN, kN, kP}, Reductions},
    {Vsqz,        "vsqz",         VectorClass::Compute, kV, kN, {kV, kN, kN, kP}, Counting},
    {Vusqz,       "vusqz",        VectorClass::Compute, kV, kN, {kN, kN, kN, kP}, Counting},
    {Chistv2,     "chistv2",      VectorClass::Compute, kV, kN, {kV, kN, kV, kP}, Counting, true},
    {Dhistv2,     "dhistv2",      VectorClass::Compute, kV, kN, {kV, kN, kV, kP}, Counting, true},
    {Vgatherb,    "vgatherb",     VectorClass::Load,    kV, kN, {kV, kN, kN, kP}, Indexed},
    {Vgather2Bc,  "vgather2_bc",  VectorClass::Load,    kV, kN, {kV, kN, kN, kP}, Indexed},
    {Vscatter,    "vscatter",     VectorClass::Store,   kN, kN, {kV, kV, kN, kP}, Indexed},
    {Plds,        "plds",         VectorClass::Load,    kP, kN, {kN, kN, kN, kN}, PredicateMoves},
    {Psts,        "psts",         VectorClass::Store,   kN, kN, {kP, kN, kN, kN}, PredicateMoves},
    {Pstu,        "pstu",         VectorClass::Store,   kA, kN, {kP, kN, kA, kN}, Streams},
    {Movvp,       "movvp",        VectorClass::Compute, kP, kN, {kV, kN, kN, kN}, PredicateMoves},
    {Movp,        "movp",         VectorClass::Compute, kP, kN, {kN, kN, kN, kN}, PredicateMoves},
    {Sprclr,      "sprclr",       VectorClass::Compute, kN, kN, {kN, kN, kN, kN}, Streams},
    {Sprsts,      "sprsts",       VectorClass::Store,   kN, kN, {kN, kN, kN, kN}, Streams},
    {Vstur,       "vstur",        VectorClass::Store,   kA, kN, {kV, kN, kA, kN}, Streams},
    {Vstar,       "vstar",        VectorClass::Store,   kA, kN, {kN, kN, kA, kN}, Streams},
});
// clang-format on

constexpr bool rows_are_in_order() {
    size_t next = 0;
    return std::ranges::all_of(kTable, [&](const VectorOpInfo& row) { return static_cast<size_t>(row.op) == next++; });
}
static_assert(rows_are_in_order());

VectorFootprint one_run(uint64_t address, uint32_t bytes) { return {address, bytes, bytes == 0 ? 0U : 1U, 0}; }

}  // namespace

constinit const std::span<const VectorOpInfo> detail::kVectorTable = kTable;

void detail::throw_unknown(VectorOp op) {
    throw Fault(FaultKind::Unsupported, "vector instruction number " + std::to_string(static_cast<size_t>(op)) +
                                            " is unknown; the kernel may have been built by a later davsim");
}

std::string describe(const VectorInstruction& instruction) {
    std::string text(info(instruction.op).mnemonic);
    const bool converts = instruction.op == Vcvt || instruction.source_type != instruction.type;
    for (const Type type : {converts ? instruction.source_type : Type::None, instruction.type}) {
        if (type != Type::None) text.append(".").append(name_of(type));
    }
    return text;
}

VectorFootprint footprint(const VectorInstruction& instruction) {
    const uint64_t address = instruction.address;
    const auto offset = static_cast<uint32_t>(address % kBlockBytes);
    switch (instruction.op) {
        case Vlds:
        case VldsPair: return one_run(address, extent_of(LoadDistribution{instruction.variant}).bytes);
        case Vsts:
        case VstsPair: return one_run(address, extent_of(StoreDistribution{instruction.variant}).bytes);
        case Vsldb:
        case Vsstb: return {address, kBlockBytes, kRegisterBytes / kBlockBytes, instruction.scalar * kBlockBytes};
        case Vldas:
        case Vstas: return one_run(address - offset, kBlockBytes);
        // The block that holds the address comes from the align register.
        case Vldus: return one_run(address - offset + kBlockBytes, kRegisterBytes);
        case Vstus: return one_run(address - offset, offset + std::min<uint64_t>(instruction.scalar, kRegisterBytes));
        case Plds:
        case Psts: return one_run(address, packed_bits(instruction).bytes());
        case Pstu: return one_run(address - offset, offset + packed_bits(instruction).bytes());
        case Sprsts: return one_run(address, sizeof(uint32_t));
        case ScalarStore: return one_run(address, bytes_of(instruction.type));
        default: return {};
    }
}

}  // namespace davsim::isa
