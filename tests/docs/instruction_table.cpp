// Prints docs/instruction-table.md from the tables that the model runs on.
#include <fmt/format.h>

#include <map>
#include <string>
#include <vector>

#include "isa/base/fault.h"
#include "isa/formats/types.h"
#include "isa/vector/program.h"
#include "model/core_id.h"
#include "model/pipes/paths.h"
#include "model/settings.h"

namespace davsim {
namespace {

using isa::Type;
using Names = std::vector<std::string>;

constexpr uint8_t kVariants = 20;

bool runs(const isa::VectorInstruction& instruction) try {
    return !isa::VectorProgram({instruction}).instructions().empty();
} catch (const isa::Fault&) {
    return false;
}

bool runs_in_some_variant(isa::VectorInstruction form) {
    for (form.variant = 0; form.variant < kVariants; ++form.variant) {
        for (const isa::Rounding rounding : {isa::Rounding::Default, isa::Rounding::NearestAway}) {
            form.rounding = rounding;
            if (runs(form)) return true;
        }
    }
    return false;
}

std::vector<Type> all_types() {
    std::vector<Type> types;
    for (auto type = Type::U8; type <= Type::S4; type = static_cast<Type>(static_cast<int>(type) + 1))
        types.push_back(type);
    return types;
}

// The forms of one instruction, by latency and interval.
std::map<std::pair<uint32_t, uint32_t>, Names> forms_of(isa::VectorOp op, const model::InstructionTimings& timings) {
    std::map<std::pair<uint32_t, uint32_t>, Names> forms;
    const auto add = [&](Type source, Type type) {
        const isa::VectorInstruction form{.op = op, .type = type, .source_type = source};
        if (!runs_in_some_variant(form)) return false;
        const model::InstructionTiming& timing = timings[timings.class_of(form)];
        const bool converts = source != Type::None && source != type;
        forms[{timing.latency, timing.interval}].push_back(
            converts ? fmt::format("{}→{}", name_of(source), name_of(type)) : std::string(name_of(type)));
        return true;
    };
    for (const Type type : all_types()) {
        if (add(Type::None, type)) continue;
        for (const Type source : all_types()) add(source, type);
    }
    return forms;
}

void print_vector_instructions(const model::Settings& settings) {
    fmt::print("\n## Inside vector functions\n\n| Instruction | Types | Latency | Interval |\n|---|---|--:|--:|\n");
    for (const isa::VectorOpInfo& row : isa::vector_table()) {
        if (row.family == isa::VectorFamily::None) continue;
        for (const auto& [timing, types] : forms_of(row.op, settings.vector.instructions)) {
            const std::string list = types.size() == all_types().size() ? "any" : fmt::to_string(fmt::join(types, " "));
            fmt::print("| `{}` | {} | {} | {} |\n", row.mnemonic, list, timing.first, timing.second);
        }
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
        "Every instruction that davsim runs, with its cycles on `ascend950pr`. [Instructions](instructions.md) says "
        "what\n"
        "they compute. `scripts/build update_instruction_table` writes this page.\n");
    davsim::print_vector_instructions(settings);
    davsim::print_paths(settings);
}
