#include "tools/operator/kernel/tiling_structs.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace davsim::op {
namespace {

std::string unqualified(const std::string& type) { return type.substr(type.rfind(':') + 1); }

class StructWriter {
public:
    explicit StructWriter(const std::vector<TilingClass>& classes) : classes_(classes) {}

    // After those that it holds. A class that is not the host's is the kernel library's, such as TCubeTiling.
    void declare(const std::string& name) {
        const auto found = std::ranges::find(classes_, name, &TilingClass::name);
        if (found == classes_.end() || !declared_.insert(name).second) return;
        std::string members, checks;
        bool follows_struct = false;
        for (const TilingField& field : found->fields) {
            const std::string type = field.is_struct ? unqualified(field.type) : field.type;
            if (field.is_struct) declare(type);
            // The host saves a nested class in whole words of 8 bytes.
            members += fmt::format("    {}{} {}{};\n", field.is_struct || follows_struct ? "alignas(8) " : "", type,
                                   field.name, field.count > 0 ? fmt::format("[{}]", field.count) : "");
            checks += fmt::format(
                "static_assert(__builtin_offsetof({}, {}) == {}, \"the host's tiling class has another layout\");\n",
                name, field.name, field.offset);
            follows_struct = field.is_struct;
        }
        text_ += fmt::format("struct alignas(8) {} {{\n{}}};\n{}", name, members, checks);
    }

    const std::string& text() const { return text_; }

private:
    const std::vector<TilingClass>& classes_;
    std::set<std::string> declared_;
    std::string text_;
};

bool is_for_a_key_of(const std::string& type, const std::string& registered) {
    return registered.starts_with(type + "_") &&
           registered.find_first_not_of("0123456789", type.size() + 1) == std::string::npos;
}

}  // namespace

std::string declare_tiling_structs(const KernelRequest& request) {
    StructWriter writer(request.classes);
    for (const auto& [registered, name] : request.registered) {
        if (registered == request.type || is_for_a_key_of(request.type, registered)) writer.declare(unqualified(name));
    }
    auto chosen = request.registered.find(fmt::format("{}_{}", request.type, request.key));
    if (chosen == request.registered.end()) chosen = request.registered.find(request.type);
    return fmt::format(
        "#if !defined(DAVSIM_TILING_STRUCT) && !defined(DAVSIM_NO_TILING_STRUCT)\n{}{}#endif\n", writer.text(),
        chosen == request.registered.end() ? ""
                                           : "#define DAVSIM_TILING_STRUCT ::" + unqualified(chosen->second) + "\n");
}

}  // namespace davsim::op
