// Reads the timing classes, and spreads the config's entries over every form of every instruction.
#include "model/base/settings/instruction_timings.h"

#include <algorithm>
#include <map>
#include <string>
#include <string_view>

#include "isa/base/fault.h"
#include "isa/formats/types.h"
#include "isa/vector/table/table.h"

namespace davsim::model {
namespace {

using isa::Type;
using Names = std::vector<std::string_view>;

constexpr std::string_view kSubUnits = "vector.sub_unit.";
constexpr std::string_view kClasses = "vector.class.";
constexpr std::string_view kEntries = "vector.instruction.";
constexpr size_t kTypes = static_cast<size_t>(Type::S4) + 1;
constexpr uint8_t kNoClass = 255;

size_t form_index(isa::VectorOp op, Type source_type, Type type) {
    return (static_cast<size_t>(op) * kTypes + static_cast<size_t>(source_type)) * kTypes + static_cast<size_t>(type);
}

Names split_at_dots(std::string_view key) {
    Names parts;
    for (size_t dot = key.find('.'); dot != std::string_view::npos; dot = key.find('.')) {
        parts.push_back(key.substr(0, dot));
        key.remove_prefix(dot + 1);
    }
    parts.push_back(key);
    return parts;
}

// The names of the tables directly under `prefix`.
Names tables_under(const Config& config, std::string_view prefix, size_t most) {
    Names names;
    for (const auto& [key, figure] : config.figures()) {
        if (!key.starts_with(prefix)) continue;
        const std::string_view name = split_at_dots(std::string_view(key).substr(prefix.size())).front();
        if (std::ranges::find(names, name) != names.end()) continue;
        if (names.size() == most) {
            throw ConfigError(figure.origin,
                              std::string(prefix) + "* may have at most " + std::to_string(most) + " tables");
        }
        names.push_back(name);
    }
    return names;
}

uint8_t chosen_index(const Config& config, std::string_view key, const Names& names) {
    return static_cast<uint8_t>(std::ranges::find(names, config.choice(key, names)) - names.begin());
}

InstructionTiming read_class(const Config& config, std::string_view name, const Names& sub_units) {
    const auto cycles = [&](const std::string& key, int64_t least) {
        return static_cast<uint32_t>(config.integer(key, least, kLongestDelay));
    };
    const std::string own = std::string(kClasses).append(name) + ".";
    const uint8_t sub_unit = chosen_index(config, own + "sub_unit", sub_units);
    const std::string shared = std::string(kSubUnits).append(sub_units[sub_unit]) + ".";
    return {.latency = cycles(own + "latency", 1),
            .interval = cycles(own + "interval", 1),
            .sub_unit = sub_unit,
            .bypass = cycles(shared + "bypass", 0),
            .first_unit_only = config.flag(shared + "first_unit_only")};
}

// The types that one part of a key stands for; none if it is no type and no family.
std::vector<Type> types_named(std::string_view name) {
    if (name == "float") return {Type::F16, Type::BF16, Type::F32};
    if (name == "integer") return {Type::U8, Type::S8, Type::U16, Type::S16, Type::U32, Type::S32};
    if (name == "minifloat") return {Type::E4M3, Type::E5M2, Type::HiF8, Type::E2M1, Type::E1M2};
    std::vector<Type> types;
    for (size_t number = 0; number < kTypes; ++number) {
        const auto type = static_cast<Type>(number);
        if (name == "any" || (type != Type::None && name == isa::name_of(type))) types.push_back(type);
    }
    return types;
}

struct Entry {
    isa::VectorOp op;
    std::vector<Type> source_types;
    std::vector<Type> types;
    uint8_t timing_class;

    size_t forms() const { return source_types.size() * types.size(); }
};

Entry read_entry(const Config& config, const std::string& key, const Names& classes) {
    const auto reject = [&](const std::string& why) {
        return ConfigError(config.figures().at(key).origin, key + " " + why);
    };
    const Names parts = split_at_dots(std::string_view(key).substr(kEntries.size()));
    if (parts.size() != 2 && parts.size() != 3) throw reject("should end in MNEMONIC.TYPE or MNEMONIC.SOURCE.TYPE");
    const auto table = isa::vector_table();
    const auto row = std::ranges::find(table, parts.front(), &isa::VectorOpInfo::mnemonic);
    if (row == table.end()) throw reject("names no vector instruction");
    Entry entry{row->op, types_named(parts.size() == 3 ? parts[1] : "any"), types_named(parts.back()),
                chosen_index(config, key, classes)};
    if (entry.forms() == 0) throw reject("should name a type such as f32, or float, minifloat, integer or any");
    return entry;
}

[[noreturn]] void throw_missing(const isa::VectorInstruction& instruction) {
    std::string key = std::string(kEntries).append(isa::info(instruction.op).mnemonic) + ".";
    if (instruction.source_type != Type::None) key.append(isa::name_of(instruction.source_type)).append(".");
    key.append(instruction.type == Type::None ? "any" : isa::name_of(instruction.type));
    throw isa::Fault(isa::FaultKind::Unsupported,
                     "the config has no timing for " + isa::describe(instruction) + ": it lacks " + key);
}

}  // namespace

InstructionTimings::InstructionTimings(const Config& config)
    : class_by_form_(isa::vector_table().size() * kTypes * kTypes, kNoClass) {
    const Names sub_units = tables_under(config, kSubUnits, kMostSubUnits);
    const Names classes = tables_under(config, kClasses, kNoClass);
    for (const std::string_view name : classes) classes_.push_back(read_class(config, name, sub_units));

    // Broad entries come first, so that narrow ones are written over them.
    std::multimap<size_t, Entry, std::greater<>> entries;
    for (const auto& [key, figure] : config.figures()) {
        if (!key.starts_with(kEntries)) continue;
        Entry entry = read_entry(config, key, classes);
        const size_t forms = entry.forms();
        entries.emplace(forms, std::move(entry));
    }
    for (const auto& [forms, entry] : entries) {
        for (const Type source_type : entry.source_types) {
            for (const Type type : entry.types) {
                class_by_form_[form_index(entry.op, source_type, type)] = entry.timing_class;
            }
        }
    }
}

uint8_t InstructionTimings::class_of(const isa::VectorInstruction& instruction) const {
    if (std::max(instruction.type, instruction.source_type) >= static_cast<Type>(kTypes)) {
        throw isa::Fault(isa::FaultKind::Unsupported, "the instruction has a type that this version does not know");
    }
    const size_t index = form_index(instruction.op, instruction.source_type, instruction.type);
    if (index >= class_by_form_.size() || class_by_form_[index] == kNoClass) throw_missing(instruction);
    return class_by_form_[index];
}

}  // namespace davsim::model
