#include "tools/operator/case_advice.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <fstream>

namespace davsim::operators {
namespace {

struct SourceLine {
    std::string file;
    uint32_t line;
};

SourceLine line_of(const cases::Node& key) { return {*key.file, key.line}; }

void move_to(nlohmann::ordered_json& advice, const SourceLine& place) {
    nlohmann::ordered_json frame = {{"file", place.file}, {"line", place.line}, {"function", ""}};
    advice.update(frame);
    frame["library"] = false;
    advice["frames"] = nlohmann::ordered_json::array({frame});
}

void add_sentence(nlohmann::ordered_json& advice, std::string_view sentence) {
    advice["message"] = fmt::format("{} {}", advice.at("message").get<std::string>(), sentence);
}

// Nothing unless the operator's host code has just one, since otherwise it is not known which ran.
std::optional<SourceLine> only_set_block_dim(const std::filesystem::path& folder) {
    std::vector<SourceLine> found;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder / "op_host", ignored)) {
        if (entry.path().extension() != ".cpp" && entry.path().extension() != ".h") continue;
        std::ifstream source(entry.path());
        uint32_t number = 1;
        for (std::string line; std::getline(source, line); ++number) {
            if (line.find("SetBlockDim(") < line.find("//")) found.push_back({entry.path().lexically_normal(), number});
        }
    }
    return found.size() == 1 ? std::optional(found.front()) : std::nullopt;
}

using Words = std::initializer_list<std::string_view>;

// In any case, and with or without underscores.
bool has_word(std::string name, Words words) {
    std::erase(name, '_');
    for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return std::ranges::any_of(words, [&](std::string_view word) { return name.find(word) != name.npos; });
}

// Nothing says what a field is for, so it takes both a telling name and the value in question.
void name_fields(nlohmann::ordered_json& advice, const Choice& choice, Words telling, int64_t value) {
    std::vector<std::string> names;
    for (const auto& field : choice.tiling.items()) {
        if (field.value().is_number_integer() && field.value() == value && has_word(field.key(), telling))
            names.push_back('`' + field.key() + '`');
    }
    if (names.empty()) return;
    add_sentence(advice, fmt::format("Going by its name and its value of {}, the tiling's field for that is {}.", value,
                                     fmt::join(names, " or ")));
}

void point_at_blocks(nlohmann::ordered_json& advice, const cases::Case& given, const Choice* choice) {
    if (given.blocks) {
        move_to(advice, line_of(*given.blocks));
    } else if (choice == nullptr) {
        move_to(advice, line_of(given.kernel));
        add_sentence(advice, "The case sets them with the key `blocks`.");
    } else {
        move_to(advice, only_set_block_dim(given.kernel.path()).value_or(line_of(given.kernel)));
        add_sentence(advice, "The operator's tiling sets them with `SetBlockDim`.");
    }
    if (choice != nullptr)
        name_fields(advice, *choice, {"usedcore", "corenum", "numcore", "blockdim", "blocknum", "numblocks"},
                    choice->blocks);
}

}  // namespace

void point_advice_at_case(nlohmann::ordered_json& launch, const cases::Case& given, const Choice* choice) {
    if (!launch.contains("profile")) return;
    for (nlohmann::ordered_json& advice : launch["profile"]["advice"]) {
        const std::string kind = advice.at("kind");
        if (kind == "idle-cores" || kind == "unbalanced-cores") point_at_blocks(advice, given, choice);
        if (kind == "single-buffering" && choice != nullptr)
            name_fields(advice, *choice, {"buffernum", "bufnum", "buffers", "slots", "stages", "dbl0"}, 1);
    }
}

}  // namespace davsim::operators
