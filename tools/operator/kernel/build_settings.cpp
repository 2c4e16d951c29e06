#include "tools/operator/kernel/build_settings.h"

#include <algorithm>
#include <cctype>
#include <fstream>
#include <iomanip>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "tools/support/bad_input.h"

namespace davsim::op {
namespace {

namespace fs = std::filesystem;

constexpr const char* kComputeUnit = "ascend950";

std::string in_lower_case(std::string text) {
    for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return text;
}

bool is_off(const std::string& word) {
    const std::string lower = in_lower_case(word);
    return lower == "false" || lower == "off" || lower == "0";
}

// The other options steer the vendor's code generator, or name folders of its toolkit.
void take_options(const std::string& text, BuildSettings& settings) {
    std::istringstream words(text);
    for (std::string option; words >> option;) {
        if (option.starts_with("--cce-auto-sync=")) settings.auto_sync = !is_off(option.substr(option.find('=') + 1));
        const bool is_macro = option.size() > 2 && (option.starts_with("-D") || option.starts_with("-U"));
        const bool has_variable = option.find('$') != std::string::npos;
        if ((is_macro && !has_variable) || option == "--cce-disable-vf-stack-reserved-ubuf" ||
            option == "--cce-disable-asc-reserved-ubuf")
            settings.options.push_back(option);
        if (option.starts_with("--cce-simd-vf-fusion=") && !has_variable) settings.options.push_back(option);
    }
}

void read_config(const fs::path& file, const std::string& type, BuildSettings& settings) try {
    for (const nlohmann::json& entry : nlohmann::json::parse(std::ifstream(file))) {
        if (entry.value("name", "") != type) continue;
        const auto units = entry.value("compute_units", std::vector<std::string>{kComputeUnit});
        if (std::ranges::find(units, kComputeUnit) == units.end()) continue;
        // A setting is for all chips, or is a table by chip.
        const auto setting = [&](const char* name) {
            const nlohmann::json value = entry.value(name, nlohmann::json());
            return value.is_object() ? value.value(kComputeUnit, nlohmann::json()) : value;
        };
        if (setting("auto_sync").is_boolean()) settings.auto_sync = setting("auto_sync").get<bool>();
        for (const nlohmann::json& option : setting("compile_options"))
            take_options(option.get<std::string>(), settings);
    }
} catch (const nlohmann::json::exception& error) {
    throw BadInput(file.string() + ": " + error.what());
}

// It lies among a repository's scripts, so this passes over the folders of sources.
void read_configs_under(const fs::path& folder, int levels, const std::string& type, BuildSettings& settings) {
    std::error_code error;
    if (const fs::path file = folder / "ascendc_config.json"; fs::exists(file, error))
        read_config(file, type, settings);
    if (levels == 0) return;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
        if (entry.is_directory(error) && !entry.path().filename().string().starts_with('.') &&
            !fs::exists(entry.path() / "CMakeLists.txt", error))
            read_configs_under(entry.path(), levels - 1, type, settings);
    }
}

void read_binaries(const fs::path& file, BuildSettings& settings) try {
    const auto note_nulls = [](const nlohmann::json& tensors, std::set<size_t>& omitted) {
        for (size_t index = 0; index < tensors.size(); ++index) {
            if (tensors.at(index).is_null()) omitted.insert(index);
        }
    };
    const nlohmann::json none = nlohmann::json::array();
    for (const nlohmann::json& binary : nlohmann::json::parse(std::ifstream(file)).value("op_list", none)) {
        note_nulls(binary.value("inputs", none), settings.omitted_inputs);
        note_nulls(binary.value("outputs", none), settings.omitted_outputs);
    }
} catch (const nlohmann::json::exception& error) {
    throw BadInput(file.string() + ": " + error.what());
}

// Without comments and quotes. A parenthesis is a word of its own.
std::vector<std::string> cmake_words(const fs::path& file) {
    std::vector<std::string> words(1);
    std::ifstream text(file);
    for (char letter = 0; text.get(letter);) {
        std::string rest;
        if (letter == '"') {
            text.unget() >> std::quoted(rest);
            words.back() += rest;
        } else if (letter == '(' || letter == ')') {
            words.insert(words.end(), {{letter}, ""});
        } else if (letter == '#' || std::isspace(static_cast<unsigned char>(letter)) != 0) {
            if (letter == '#') std::getline(text, rest);
            words.emplace_back();
        } else {
            words.back() += letter;
        }
    }
    std::erase(words, "");
    return words;
}

using KeywordArguments = std::map<std::string, std::vector<std::string>>;

void take_call(KeywordArguments arguments, BuildSettings& settings) {
    const auto is_this_chip = [](const std::string& unit) { return in_lower_case(unit).starts_with(kComputeUnit); };
    for (const char* keyword : {"COMPUTE_UNIT", "COMPUTE_UNITS"}) {
        if (arguments.contains(keyword) && std::ranges::none_of(arguments[keyword], is_this_chip)) return;
    }
    for (const std::string& file : arguments["KERNEL_SRC"])
        settings.source = file.ends_with(".cpp") ? file : file + ".cpp";
    for (const std::string& choice : arguments["AUTO_SYNC"]) settings.auto_sync = !is_off(choice);
    for (const std::string& option : arguments["OPTIONS"]) take_options(option, settings);
}

void read_cmake(const fs::path& file, const std::string& type, BuildSettings& settings) {
    const std::vector<std::string> words = cmake_words(file);
    const auto is_keyword = [](const std::string& word) {
        return word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == std::string::npos && word != "ALL" &&
               word != "ON" && word != "TRUE" && !is_off(word);
    };
    for (size_t at = 0; at + 1 < words.size(); ++at) {
        const std::string command = in_lower_case(words[at]);
        if (words[at + 1] != "(" || (command != "add_kernel_sources" && command != "add_ops_compile_options" &&
                                     command != "npu_op_kernel_options"))
            continue;
        KeywordArguments arguments;
        std::string keyword = "OP_NAME";  // which some commands take first, with no keyword
        for (at += 2; at < words.size() && words[at] != ")"; ++at) {
            if (is_keyword(words[at])) {
                keyword = words[at];
            } else {
                arguments[keyword].push_back(words[at]);
            }
        }
        const std::vector<std::string>& names = arguments["OP_NAME"];
        if (names.empty() || names.back() == "ALL" || names.back() == type) take_call(arguments, settings);
    }
}

}  // namespace

BuildSettings read_build_settings(const fs::path& folder, const std::string& type, const std::vector<fs::path>& trees) {
    BuildSettings settings;
    for (const fs::path& tree : trees) read_configs_under(tree, 3, type, settings);
    for (const char* part : {".", "op_host", "op_kernel"}) read_cmake(folder / part / "CMakeLists.txt", type, settings);
    std::error_code absent;
    for (const fs::path& file : fs::directory_iterator(folder / "op_host/config" / kComputeUnit, absent)) {
        if (file.native().ends_with("_binary.json")) read_binaries(file, settings);
    }
    return settings;
}

}  // namespace davsim::op
