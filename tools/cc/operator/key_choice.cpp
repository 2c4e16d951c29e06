#include "tools/cc/operator/key_choice.h"

#include <llvm/ADT/StringExtras.h>

#include "tools/cc/operator/template_key.h"

namespace davsim::cc {
namespace {

auto calls_named(const Scan& scan, llvm::StringRef name) {
    return llvm::make_filter_range(
        scan.calls, [name](const MacroCall& call) { return call.name == name && !call.arguments.empty(); });
}

// The types of other chips count for nothing, as with the vendor's tools.
std::optional<KernelType> type_for_key(const Scan& scan, uint64_t key, bool takes_default) {
    std::optional<KernelType> type;
    const auto take = [&](const MacroCall& call) {
        if (const std::optional<KernelType> named = task_type(call.arguments.back().back())) type = named;
    };
    if (takes_default) llvm::for_each(calls_named(scan, "DAVSIM_TASK_TYPE_DEFAULT"), take);
    for (const MacroCall& call : calls_named(scan, "KERNEL_TASK_TYPE")) {
        if (call.number(0, scan.macros) == key) take(call);
    }
    return type;
}

// The condition is a string. Some name the template's arguments.
std::string registered_struct(const Scan& scan, uint64_t key, Definitions names) {
    for (const auto& macro : scan.macros) names.try_emplace(macro.first(), macro.second);
    names["TILING_KEY_VAR"] = {std::to_string(key)};
    for (const MacroCall& call : calls_named(scan, "REGISTER_TILING_FOR_TILINGKEY")) {
        std::string condition;
        for (const llvm::StringRef part : call.arguments.front()) condition += part.trim('"');
        if (evaluate(tokens_in(condition), names).value_or(0) != 0) return call.type_from(1);
    }
    std::string chosen;
    for (const MacroCall& call : calls_named(scan, "REGISTER_TILING_DEFAULT")) chosen = call.type_from(0);
    return chosen;
}

// A plain kernel may include the header in which the host declares and registers its classes.
std::string struct_of_host(const Scan& scan, uint64_t key) {
    std::string chosen;
    for (const MacroCall& call : calls_named(scan, "REGISTER_TILING_DATA_CLASS")) {
        const llvm::StringRef ending = llvm::StringRef(call.arguments.front().front()).rsplit('_').second;
        uint64_t own_key = 0;
        const bool is_general = ending.getAsInteger(10, own_key);
        if (is_general ? chosen.empty() : own_key == key) chosen = call.scope + call.type_from(1);
    }
    return chosen;
}

uint64_t key_of(const Scan& scan) {
    const Tokens body = scan.macros.lookup("TILING_KEY_VAR");
    return evaluate(body, scan.macros).value_or(0);
}

}  // namespace

KeyChoice choose_by_key(const Scan& scan, bool is_operator) {
    const uint64_t key = key_of(scan);
    KeyChoice choice;
    std::string tiling_struct;
    Definitions arguments;
    // A plain source may have several kernels, each with its own default.
    choice.type = type_for_key(scan, key, /*takes_default=*/is_operator);
    if (std::optional<TemplateChoice> decoded = is_operator ? decode_template_key(scan, key) : std::nullopt) {
        choice.flags.push_back("-DDAVSIM_TEMPLATE_ARGUMENTS=<" + llvm::join(decoded->arguments, ", ") + ">");
        if (const std::optional<KernelType> selected = task_type(decoded->task_type)) choice.type = selected;
        tiling_struct = decoded->tiling_struct;
        arguments = std::move(decoded->values);
    }
    if (choice.type || is_operator) choice.flags.emplace_back("-DDAVSIM_TYPE_BY_KEY");
    if (choice.type && choice.type->cubes == 1 && choice.type->vectors == 1)
        choice.flags.push_back(std::string("-D") + kRatioMacro + "=1");

    if (tiling_struct.empty()) tiling_struct = registered_struct(scan, key, std::move(arguments));
    if (tiling_struct.empty() && !is_operator) tiling_struct = struct_of_host(scan, key);
    if (!tiling_struct.empty()) {
        choice.flags.push_back("-DDAVSIM_TILING_STRUCT=" + tiling_struct);
    } else if (llvm::any_of(scan.calls, [](const MacroCall& call) { return call.name == "REGISTER_NONE_TILING"; })) {
        choice.flags.emplace_back("-DDAVSIM_NO_TILING_STRUCT");
    }
    if (scan.lacks_tiling_macro) choice.flags.insert(choice.flags.end(), {"-include", "ascendc/tiling_data.h"});
    return choice;
}

}  // namespace davsim::cc
