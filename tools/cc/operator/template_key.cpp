#include "tools/cc/operator/template_key.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include "tools/operator/kernel/element_types.h"
#include "tools/support/bad_input.h"

namespace davsim::cc {
namespace {

// By the numbers of ASCENDC_TPL_AIV_ONLY and the others.
std::string task_type_numbered(uint64_t number) {
    constexpr const char* kNames[] = {"AIV_ONLY",    "AIC_ONLY",    "",           "", "MIX_AIV_1_0",
                                      "MIX_AIC_1_0", "MIX_AIC_1_1", "MIX_AIC_1_2"};
    return number < std::size(kNames) ? std::string("KERNEL_TYPE_") + kNames[number] : "";
}

// The calls among the arguments of `call`, from `first` on. The vendor's tools need no comma between two.
std::vector<MacroCall> calls_within(const MacroCall& call, size_t first) {
    std::vector<MacroCall> calls;
    for (size_t index = first; index < call.arguments.size(); ++index) {
        const llvm::ArrayRef<std::string> tokens = call.arguments[index];
        size_t start = 0, depth = 0;
        for (size_t at = 0; at < tokens.size(); ++at) {
            if (tokens[at] == "(") ++depth;
            if (tokens[at] != ")" || --depth > 0) continue;
            calls.push_back(MacroCall::of(tokens.slice(start, at + 1 - start), call.place));
            start = at + 1;
        }
    }
    return calls;
}

std::string argument_named_by(const MacroCall& call) {
    return call.arguments.empty() ? "" : llvm::join(call.arguments.front(), "");
}

// The values that a declaration or a selection allows, in order.
class AllowedValues {
public:
    AllowedValues(const MacroCall& call, const Definitions& names) {
        constexpr uint64_t kList = 1;  // ASCENDC_TPL_UI_LIST. The other forms start with a count of ranges.
        size_t at = call.name == "ASCENDC_TPL_UINT_DECL" ? 2 : 1;
        const auto next = [&] { return call.number(at++, names); };
        if (call.name.starts_with("ASCENDC_TPL_UINT_") && next() != kList) {
            for (uint64_t count = next(); count > 0; --count) ranges_.push_back({next(), next()});
        }
        while (at < call.arguments.size()) {
            // The vendor's tools pass over a name that they do not know. In a declaration it would shift the indices.
            if (call.name.ends_with("_SEL") && !evaluate(call.arguments[at], names)) {
                ++at;
                continue;
            }
            const uint64_t value = next();
            ranges_.push_back({value, value});
        }
    }

    std::optional<uint64_t> index_of(uint64_t value) const {
        uint64_t before = 0;
        for (const Range& range : ranges_) {
            if (range.first <= value && value <= range.last) return before + (value - range.first);
            before += range.last - range.first + 1;
        }
        return std::nullopt;
    }

    std::optional<uint64_t> at(uint64_t index) const {
        for (const Range& range : ranges_) {
            if (index <= range.last - range.first) return range.first + index;
            index -= range.last - range.first + 1;
        }
        return std::nullopt;
    }

private:
    struct Range {
        uint64_t first, last;
    };
    std::vector<Range> ranges_;
};

// An integer's bits in the key are an index into its values. Those of the other kinds are the value.
bool is_indexed(const MacroCall& declaration) { return declaration.name == "ASCENDC_TPL_UINT_DECL"; }

class KeyDecoder {
public:
    KeyDecoder(const MacroCall& declarations, const MacroCall* selections, const Definitions& names, uint64_t key)
        : declarations_(calls_within(declarations, 1)),
          place_(declarations.place),
          names_(names),
          key_(key),
          rest_(key) {
        if (selections != nullptr) selections_ = calls_within(*selections, 0);
    }

    TemplateChoice decode() {
        for (const MacroCall& declaration : declarations_) take_argument(declaration);
        if (rest_ != 0) refuse("has more bits than the arguments of ASCENDC_TPL_ARGS_DECL");
        if (selections_.empty()) return choice_;
        for (const MacroCall& selection : selections_) {
            const std::vector<MacroCall> parts = calls_within(selection, 0);
            if (!llvm::all_of(parts, [&](const MacroCall& part) { return allows(part); })) continue;
            for (const MacroCall& part : parts) take_setting(part);
            return choice_;
        }
        refuse(fmt::format("stands for {}, which no ASCENDC_TPL_ARGS_SEL selects with these types and formats",
                           llvm::join(described_, ", ")));
    }

private:
    [[noreturn]] void refuse(const std::string& why) const {
        throw BadInput(fmt::format("{}: no branch of the kernel takes the tiling key {}: it {}{}", place_, key_, why,
                                   selections_.empty() ? "" : fmt::format("; its first key is {}", first_key())));
    }

    uint64_t width_of(const MacroCall& declaration) const {
        if (is_indexed(declaration)) return declaration.number(1, names_);
        return declaration.name == "ASCENDC_TPL_BOOL_DECL" ? 1 : 8;
    }

    uint64_t first_key() const {
        const std::vector<MacroCall> parts = calls_within(selections_.front(), 0);
        uint64_t key = 0;
        for (const MacroCall& declaration : llvm::reverse(declarations_)) {
            const auto part = llvm::find_if(parts, [&](const MacroCall& each) {
                return argument_named_by(each) == argument_named_by(declaration);
            });
            const uint64_t value = AllowedValues(part != parts.end() ? *part : declaration, names_).at(0).value_or(0);
            key <<= width_of(declaration) % 64;
            key |= is_indexed(declaration) ? AllowedValues(declaration, names_).index_of(value).value_or(0) : value;
        }
        return key;
    }

    uint64_t take_bits(uint64_t count) {
        const uint64_t after = count < 64 ? rest_ >> count : 0;
        const uint64_t bits = count < 64 ? rest_ - (after << count) : rest_;
        rest_ = after;
        return bits;
    }

    void take_argument(const MacroCall& declaration) {
        const std::string name = argument_named_by(declaration);
        const AllowedValues allowed(declaration, names_);
        uint64_t value = take_bits(width_of(declaration));
        if (is_indexed(declaration)) {
            if (!allowed.at(value)) refuse(fmt::format("has the index {} for {}, which has fewer values", value, name));
            value = *allowed.at(value);
        } else if (!allowed.index_of(value)) {
            refuse(fmt::format("has {} for {}, which is not among its values", value, name));
        }
        if (declaration.name == "ASCENDC_TPL_KERNEL_TYPE_DECL") choice_.task_type = task_type_numbered(value);
        const bool is_type = declaration.name == "ASCENDC_TPL_DATATYPE_DECL";
        choice_.arguments.push_back(is_type ? op::kernel_type_of(static_cast<int32_t>(value))
                                            : std::to_string(static_cast<int64_t>(value)));
        choice_.values[name] = {std::to_string(value)};
        described_.push_back(name + " = " + choice_.arguments.back());
    }

    bool allows(const MacroCall& part) const {
        if (part.name == "ASCENDC_TPL_TILING_STRUCT_SEL") return true;
        const auto value = choice_.values.find(argument_named_by(part));
        return value == choice_.values.end() || AllowedValues(part, names_).index_of(*evaluate(value->second, {}));
    }

    void take_setting(const MacroCall& part) {
        if (part.name == "ASCENDC_TPL_TILING_STRUCT_SEL") choice_.tiling_struct = part.type_from(0);
        if (part.name == "ASCENDC_TPL_KERNEL_TYPE_SEL") choice_.task_type = task_type_numbered(part.number(0, names_));
    }

    std::vector<MacroCall> declarations_, selections_;
    std::string place_;
    const Definitions& names_;
    uint64_t key_;
    uint64_t rest_;  // the bits that no argument has taken yet
    TemplateChoice choice_;
    std::vector<std::string> described_;
};

}  // namespace

// An operator that includes another's header before its own has two of each.
std::optional<TemplateChoice> decode_template_key(const Scan& scan, uint64_t key) {
    const MacroCall* declarations = nullptr;
    const MacroCall* selections = nullptr;
    for (const MacroCall& call : scan.calls) {
        if (call.name == "ASCENDC_TPL_ARGS_DECL") declarations = &call;
        if (call.name == "ASCENDC_TPL_SEL") selections = &call;
    }
    if (declarations == nullptr) return std::nullopt;
    return KeyDecoder(*declarations, selections, scan.macros, key).decode();
}

}  // namespace davsim::cc
