#include "tools/operator/choice.h"

#include <fmt/format.h>

#include <algorithm>

#include "tools/support/text.h"

namespace davsim::operators {
namespace {

constexpr size_t kLineWidth = 110, kMostFieldLines = 6, kMostElements = 4;

std::string brief(const nlohmann::ordered_json& value) {
    if (value.is_string()) return value;
    if (!value.is_array()) return value.dump();
    std::vector<std::string> shown;
    for (size_t at = 0; at < std::min(value.size(), kMostElements); ++at) shown.push_back(brief(value[at]));
    return fmt::format("[{}{}]", fmt::join(shown, ", "), value.size() > kMostElements ? ", ..." : "");
}

}  // namespace

std::string json_of(const Choice& choice) {
    const nlohmann::ordered_json json = {{"name", choice.name},
                                         {"key", choice.key},
                                         {"blocks", choice.blocks},
                                         {"workspace", choice.workspace},
                                         {"tiling_bytes", choice.tiling_bytes},
                                         {"tiling", choice.tiling},
                                         {"overridden", choice.overridden},
                                         {"library_tilings", choice.library_tilings}};
    return json.dump();
}

std::string describe(const Choice& choice) {
    if (choice.blocks == 0)
        return fmt::format("davsim: operator {} has nothing to do, and launches no block\n", choice.name);
    std::string text =
        fmt::format("davsim: operator {}: key {}, {} block{}, {} bytes of workspace, {} of tiling data\n", choice.name,
                    choice.key, choice.blocks, choice.blocks == 1 ? "" : "s", choice.workspace, choice.tiling_bytes);
    std::vector<std::string> lines;
    size_t shown = 0;
    for (const auto& field : choice.tiling.items()) {
        const std::string words = fmt::format("  {}={}", field.key(), brief(field.value()));
        if (lines.empty() || lines.back().size() + words.size() > kLineWidth) {
            if (lines.size() == kMostFieldLines) break;
            lines.emplace_back();
        }
        lines.back() += words;
        ++shown;
    }
    for (const std::string& line : lines) text += line + '\n';
    if (shown < choice.tiling.size())
        text += fmt::format("  ... and {} more fields, which a report has\n", choice.tiling.size() - shown);
    if (!choice.overridden.empty()) text += fmt::format("  overridden: {}\n", fmt::join(choice.overridden, ", "));
    return support::printable(text);
}

}  // namespace davsim::operators
