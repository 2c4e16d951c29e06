#include "tools/operator/host/registrations.h"

#include <algorithm>
#include <cctype>

#include "runtime/host/choices/text.h"

namespace davsim::operators {
namespace {

constexpr std::string_view kThisChipsFolder = "arch35";
constexpr std::string_view kDefinitionMacro = "OP_ADD";

// A line that starts with a macro, such as IMPL_OP_OPTILING(Name) or REGISTER_TILING_TEMPLATE("Name", ...).
struct Registration {
    std::string_view macro;
    std::string name;  // plain
};

std::vector<Registration> registrations_in(std::string_view text) {
    std::vector<Registration> found;
    for (const std::string_view whole : host::split(text, '\n')) {
        const std::string_view line = host::trimmed(whole);
        if (line.empty() || line[0] < 'A' || line[0] > 'Z') continue;
        const std::string_view macro = line.substr(0, line.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"));
        const bool registers_tiling = macro.find("REGISTER") != macro.npos && macro.find("TILING") != macro.npos;
        if (!registers_tiling && !macro.starts_with("IMPL_OP") && macro != kDefinitionMacro) continue;
        std::string_view rest = text.substr(macro.data() + macro.size() - text.data());
        rest.remove_prefix(std::min(rest.find_first_not_of("(\" \t\r\n"), rest.size()));
        found.push_back({macro, plain_name(rest.substr(0, rest.find_first_of("\",) ")))});
    }
    return found;
}

// The folder of the operator that a source belongs to, or else nothing.
std::string owner_of(const std::string& source) {
    for (const char* part : {"/op_host/", "/op_graph/"}) {
        if (const size_t end = source.rfind(part); end != source.npos) return source.substr(0, end);
    }
    return "";
}

// IMPL_OP also registers functions that only a graph engine calls, and those need its headers.
bool is_of_use(const Registration& registration, std::string_view text) {
    return registration.macro != "IMPL_OP" || text.find(".Infer") != text.npos || text.find(".Tiling(") != text.npos;
}

// Some folders keep the code that frameworks call, aclnn and a graph's fallback, in op_host itself.
bool serves_frameworks(std::string_view source, std::string_view text, const std::vector<Registration>& registrations) {
    if (std::ranges::any_of(registrations, [&](const Registration& each) { return is_of_use(each, text); }))
        return false;
    return !registrations.empty() || source.substr(source.rfind('/')).starts_with("/aclnn_") ||
           text.find("op_executor.h") != text.npos;
}

}  // namespace

std::string plain_name(std::string_view name) {
    std::string plain;
    for (const unsigned char letter : name) {
        if (letter != '_') plain += static_cast<char>(std::tolower(letter));
    }
    return plain;
}

bool is_for_another_chip(std::string_view file) {
    const size_t start = file.rfind("/op_host/");
    if (start == file.npos) return false;
    return std::ranges::any_of(host::split(file.substr(start), '/'), [](std::string_view part) {
        return part.size() > 4 && part.starts_with("arch") && part.find_first_not_of("0123456789", 4) == part.npos &&
               part != kThisChipsFolder;
    });
}

std::vector<std::string> registering_sources(const std::string& folder, SourceTrees& trees) {
    std::vector<std::string> chosen;
    // A macro of the repository's own may hide the definition's name.
    std::set<std::string> names = {plain_name(folder.substr(folder.rfind('/') + 1))};
    std::set<std::pair<std::string_view, std::string>> own;
    for (const std::string& source : trees.sources()) {
        if (!source.starts_with(folder + "/op_host/") || is_for_another_chip(source)) continue;
        const std::vector<Registration> registrations = registrations_in(trees.text_of(source));
        if (!serves_frameworks(source, trees.text_of(source), registrations)) chosen.push_back(source);
        for (const auto& [macro, name] : registrations) {
            if (macro == kDefinitionMacro) names.insert(name);
            if (macro.starts_with("IMPL_OP_")) own.emplace(macro, name);
        }
    }

    std::set<std::string> others, rivals;  // a rival is a folder with another operator of the same name
    for (const std::string& source : trees.sources()) {
        const std::string owner = owner_of(source);
        if (owner.empty() || source.starts_with(folder + "/op_host/") || is_for_another_chip(source)) continue;
        const std::string& text = trees.text_of(source);
        for (const Registration& registration : registrations_in(text)) {
            if (!names.contains(registration.name) || own.contains({registration.macro, registration.name})) continue;
            if (registration.macro == kDefinitionMacro && owner != folder) rivals.insert(owner);
            if (is_of_use(registration, text)) others.insert(source);
        }
    }
    std::ranges::copy_if(others, std::back_inserter(chosen),
                         [&](const std::string& source) { return !rivals.contains(owner_of(source)); });
    return chosen;
}

}  // namespace davsim::operators
