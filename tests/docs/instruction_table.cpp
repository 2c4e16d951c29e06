// Prints docs/instruction-table.md from the tables that the model runs on.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "isa/formats/types.h"
#include "isa/vector/program.h"
#include "model/base/chip/core_id.h"
#include "model/base/chip/paths.h"
#include "model/base/settings/settings.h"

namespace davsim {
namespace {

using isa::RegisterKind;
using isa::Type;
using isa::VectorInstruction;
using isa::VectorOp;
using Timing = std::pair<uint32_t, uint32_t>;  // latency and interval

constexpr uint8_t kVariants = 20;

// Null if the form runs in no variant.
isa::Semantics semantics_in_some_variant(VectorInstruction form) {
    for (form.variant = 0; form.variant < kVariants; ++form.variant) {
        for (const isa::Rounding rounding : {isa::Rounding::Default, isa::Rounding::NearestAway}) {
            form.rounding = rounding;
            if (const isa::Semantics semantics = isa::semantics_of(form)) return semantics;
        }
    }
    return nullptr;
}

bool runs(const VectorInstruction& form) { return semantics_in_some_variant(form) != nullptr; }

// Whether it treats a float just as it does an integer of that width.
bool only_width_counts(VectorOp op) {
    const auto on = [op](Type type) {
        return semantics_in_some_variant({.op = op, .type = type, .source_type = type});
    };
    return on(Type::U32) != nullptr && on(Type::U32) == on(Type::F32);
}

// The semantics accept some forms that no intrinsic issues, or that only rename another's result.
bool is_meaningful(const VectorInstruction& form) {
    switch (form.op) {
        case VectorOp::Pset:
        case VectorOp::Plt: return bytes_of(form.type) <= 4;
        case VectorOp::Vpack: return !is_signed_integer(form.type);
        case VectorOp::Vunpack: return is_signed_integer(form.type) == is_signed_integer(form.source_type);
        default: return true;
    }
}

std::vector<Type> all_types() {
    std::vector<Type> types;
    for (auto type = Type::U8; type <= Type::S4; type = static_cast<Type>(static_cast<int>(type) + 1))
        types.push_back(type);
    return types;
}

struct Form {
    Type source, type;  // the same if it has no source type
    Timing timing;
};

std::vector<Form> forms_of(VectorOp op, const model::InstructionTimings& timings) {
    std::vector<Form> forms;
    const auto add = [&](Type source, Type type) {
        const VectorInstruction form{.op = op, .type = type, .source_type = source};
        if (!runs(form) || !is_meaningful(form)) return false;
        const model::InstructionTiming& timing = timings[timings.class_of(form)];
        forms.push_back({source == Type::None ? type : source, type, {timing.latency, timing.interval}});
        return true;
    };
    for (const Type type : all_types()) {
        if (add(Type::None, type)) continue;
        for (const Type source : all_types()) add(source, type);
    }
    return forms;
}

std::string width_of(Type type) { return fmt::format("b{}", 8 * bytes_of(type)); }

// Names a form by widths, but keeps its source's name unless every source of that width is alike.
std::string name_by_width(const Form& form, const std::vector<Form>& forms) {
    const bool all_alike = std::ranges::all_of(all_types(), [&](Type source) {
        return bytes_of(source) != bytes_of(form.source) || std::ranges::any_of(forms, [&](const Form& other) {
                   return other.source == source && other.timing == form.timing;
               });
    });
    const std::string source = all_alike ? width_of(form.source) : std::string(name_of(form.source));
    return bytes_of(form.source) == bytes_of(form.type) ? source : source + "→" + width_of(form.type);
}

std::string name_by_type(const Form& form) {
    if (form.source == form.type) return std::string(name_of(form.type));
    return fmt::format("{}→{}", name_of(form.source), name_of(form.type));
}

void print_rows(const isa::VectorOpInfo& row, const model::InstructionTimings& timings) {
    const std::vector<Form> forms = forms_of(row.op, timings);
    const bool by_width = only_width_counts(row.op);
    std::map<Timing, std::vector<std::string>> rows;
    for (const Form& form : forms) {
        const std::string name = by_width ? name_by_width(form, forms) : name_by_type(form);
        if (std::ranges::count(rows[form.timing], name) == 0) rows[form.timing].push_back(name);
    }
    if (rows.size() == 1 && runs({.op = row.op})) {
        const bool has_elements = row.first_result == RegisterKind::Vector || row.operands.a == RegisterKind::Vector;
        rows.begin()->second = {has_elements ? "any" : "none"};
    }
    for (const auto& [timing, names] : rows)
        fmt::print("| `{}` | {} | {} | {} |\n", row.mnemonic, fmt::join(names, " "), timing.first, timing.second);
}

void print_vector_instructions(const model::Settings& settings) {
    fmt::print(
        "\n## Inside vector functions\n\n"
        "An arrow leads from the source's type to the result's. Where only the width counts, `b8` to `b64` stand\n"
        "for every type of that width, and a pair of 4-bit elements is a `b8`. `any` means that the type makes no\n"
        "difference, and `none` that the instruction has no elements. On 32-bit integers, `vdiv` and `vmod` are timed\n"
        "as [sequences](vector-timing.md#the-compilers-part), and not by their rows.\n\n"
        "| Instruction | Types | Latency | Interval |\n|---|---|--:|--:|\n");
    for (const isa::VectorOpInfo& row : isa::vector_table()) {
        if (row.family != isa::VectorFamily::None) print_rows(row, settings.vector.instructions);
    }
}

void print_paths(const model::Settings& settings) {
    fmt::print(
        "\n## Copies and the cube\n\n| Instruction | Core | Pipe | Config table | Latency |\n|---|---|---|---|--:|\n");
    for (const model::PathInfo& row : model::path_table()) {
        fmt::print("| `{}` | {} | {} | `{}` | {} |\n", row.mnemonic, row.on_cube ? "cube" : "vector",
                   model::name_of(row.pipe), row.key, settings.path(row.path).latency);
    }
}

}  // namespace
}  // namespace davsim

int main() {
    const davsim::model::Settings settings(davsim::model::Config::load(DAVSIM_CONFIGS, "ascend950pr"));
    fmt::print(
        "# Table of instructions\n\n"
        "Every instruction that davsim runs, with its cycles on `ascend950pr`. [Instructions](instructions.md) says\n"
        "what they compute. `scripts/build update_instruction_table` writes this page.\n");
    davsim::print_vector_instructions(settings);
    davsim::print_paths(settings);
}
