// Builds a config by layering TOML files and --set options over one another.
#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include "model/base/config/config.h"
#include "model/base/config/retired_keys.h"
#include "model/base/config/spelling.h"
#include "model/base/config/toml_file.h"

namespace davsim::model {
namespace {

namespace fs = std::filesystem;
using Figure = Config::Figure;
using Figures = std::map<std::string, Figure, std::less<>>;
using Value = decltype(Figure::value);

constexpr std::array<std::string_view, 5> kBases = {"documented", "measured", "fitted", "guessed", "chosen"};

[[noreturn]] void refuse(std::string_view origin, std::string_view problem) {
    throw ConfigError(std::string(origin), std::string(problem));
}

std::string origin_of(const toml::source_region& source) {
    return fmt::format("{}:{}", source.path ? *source.path : "", source.begin.line);
}

// Whole and real numbers are one type here: whoever reads a figure decides whether a fraction makes sense.
std::string_view type_of(const Value& value) {
    if (std::holds_alternative<bool>(value)) return "true or false";
    return std::holds_alternative<std::string>(value) ? "a string" : "a number";
}

std::optional<Value> value_of(const toml::node& node) {
    if (node.is_boolean()) return node.as_boolean()->get();
    if (node.is_integer()) return node.as_integer()->get();
    if (node.is_floating_point()) return node.as_floating_point()->get();
    if (node.is_string()) return node.as_string()->get();
    return std::nullopt;
}

// `node` is a plain value, or a table of a value and its notes.
Figure read_figure(const std::string& key, const toml::node& node) {
    Figure figure;
    figure.origin = origin_of(node.source());
    figure.basis = "chosen";
    const toml::table* table = node.as_table();
    const std::optional<Value> value = value_of(table ? *table->get("value") : node);
    if (!value) refuse(figure.origin, fmt::format("'{}' must be a number, a string, true or false", key));
    figure.value = *value;
    if (!table) return figure;

    for (const auto& [field, text] : *table) {
        if (field == "value") continue;
        std::string* const note = field == "unit"     ? &figure.unit
                                  : field == "basis"  ? &figure.basis
                                  : field == "source" ? &figure.source
                                                      : nullptr;
        if (note == nullptr) {
            refuse(figure.origin, fmt::format("'{}' has a field '{}'; a figure has only value, unit, basis and source",
                                              key, field.str()));
        }
        if (!text.is_string()) refuse(figure.origin, fmt::format("the {} of '{}' must be a string", field.str(), key));
        *note = text.as_string()->get();
    }
    if (std::find(kBases.begin(), kBases.end(), figure.basis) == kBases.end()) {
        refuse(figure.origin, fmt::format("the basis of '{}' must be one of {}, not '{}'", key, fmt::join(kBases, ", "),
                                          figure.basis));
    }
    return figure;
}

// What follows the = of an option: a TOML value, or else a string without its quotes.
Value read_option_value(const std::string& text) {
    try {
        const toml::table table = toml::parse("value = " + text);
        return table.size() == 1 ? value_of(*table.get("value")).value_or(text) : text;
    } catch (const toml::parse_error&) {
        return text;
    }
}

std::string trimmed(std::string text) {
    text.erase(text.find_last_not_of(" \t\r") + 1);
    return text.erase(0, text.find_first_not_of(" \t"));
}

class Loader {
public:
    Loader(const fs::path& bundled, Figures& figures) : bundled_(bundled), figures_(figures) {}

    // `folder` is where a relative path starts, and `origin` is the line that asks for the file, if any does.
    void add_file(const std::string& name, const fs::path& folder, std::string_view origin) {
        const fs::path file = locate(name, folder, origin);
        toml::table table = read_toml(file, "config", origin);
        const fs::path identity = fs::canonical(file);
        if (open_.contains(identity)) refuse(origin, fmt::format("'{}' ends up extending itself", file.string()));
        // A base that two files share counts once, or its second reading would undo the first file's changes.
        if (!seen_.insert(identity).second) return;

        open_.insert(identity);
        if (const toml::node* bases = table.get("extends")) add_bases(*bases, file.parent_path());
        const bool bundled = holds(file);
        // Bundled parts alone are no chip, and only a bundled file may introduce the rest.
        if (!bundled) add_file(std::string(Config::kDefaultName), {}, {});
        open_.erase(identity);

        table.erase("extends");
        add_table(table, "", bundled);
    }

    void add_option(const std::string& option) {
        Figure figure;
        figure.origin = Config::origin_of_override(option);
        figure.basis = "chosen";
        const size_t equals = option.find('=');
        if (equals == std::string::npos) refuse(figure.origin, "expected KEY=VALUE");
        figure.value = read_option_value(trimmed(option.substr(equals + 1)));
        replace(trimmed(option.substr(0, equals)), std::move(figure));
    }

    void finish() { retired_.apply(figures_); }

private:
    fs::path locate(const std::string& name, const fs::path& folder, std::string_view origin) const {
        std::error_code error;
        if (Config::is_bundled(bundled_, name)) {
            // Whoever copies a config together with its parts/ means the copies.
            const fs::path copy = folder / (name + ".toml");
            const bool has_copy = !origin.empty() && fs::path(name).has_parent_path() && fs::exists(copy, error);
            return has_copy ? copy : bundled_ / (name + ".toml");
        }
        fs::path file = folder / name;
        if (strcasecmp(file.extension().c_str(), ".toml") == 0 || fs::exists(file, error)) return file;

        std::set<std::string> known;
        for (const fs::directory_entry& entry : fs::directory_iterator(bundled_, error)) {
            if (entry.path().extension() == ".toml") known.insert(entry.path().stem().string());
        }
        if (known.empty()) refuse(origin, fmt::format("found no bundled configs in '{}'", bundled_.string()));
        refuse(origin, fmt::format("'{}' is neither a file nor a bundled config; the bundled ones are: {}", name,
                                   fmt::join(known, ", ")));
    }

    // Compares files and not paths, because the bundled folder of a build tree holds symbolic links.
    bool holds(const fs::path& file) const {
        if (file.lexically_normal().native().starts_with((bundled_ / "").native())) return true;
        std::error_code error;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(bundled_, error)) {
            if (fs::equivalent(entry.path(), file, error)) return true;
        }
        return false;
    }

    void add_bases(const toml::node& bases, const fs::path& folder) {
        const std::string origin = origin_of(bases.source());
        if (bases.is_string()) {
            const std::optional<fs::path> base = typed_path(bases.as_string()->get());
            if (!base) refuse(origin, fmt::format("'extends' has a control character; {}", kBackslashAdvice));
            add_file(*base, folder, origin);
        } else if (bases.is_array()) {
            for (const toml::node& base : *bases.as_array()) add_bases(base, folder);
        } else {
            refuse(origin, "'extends' must be a config's name or file in quotes, or a list of them");
        }
    }

    void add_table(const toml::table& table, const std::string& prefix, bool may_introduce) {
        for (const auto& [name, node] : table) {
            const std::string key = prefix + std::string(name.str());
            if (node.is_table() && !node.as_table()->contains("value")) {
                add_table(*node.as_table(), key + ".", may_introduce);
            } else if (may_introduce && !figures_.contains(key)) {
                figures_.emplace(key, read_figure(key, node));
            } else {
                replace(key, read_figure(key, node));
            }
        }
    }

    void replace(const std::string& key, Figure figure) {
        if (retired_.take(key, figure)) return;
        const auto found = figures_.find(key);
        if (found == figures_.end()) refuse(figure.origin, fmt::format("unknown key '{}'{}", key, hint_for(key)));
        Figure& base = found->second;
        if (type_of(figure.value) != type_of(base.value)) {
            const bool has_unit = type_of(base.value) == "a number" && !base.unit.empty();
            refuse(figure.origin, fmt::format("'{}' must be {}{}, not {}", key, type_of(base.value),
                                              has_unit ? " (" + base.unit + ")" : "", type_of(figure.value)));
        }
        if (!figure.unit.empty() && figure.unit != base.unit) {
            refuse(figure.origin, fmt::format("the unit of '{}' is '{}', not '{}'", key, base.unit, figure.unit));
        }
        figure.unit = base.unit;
        base = std::move(figure);
    }

    std::string hint_for(std::string_view key) const {
        constexpr size_t kLongestKey = 200;
        std::string hint;
        size_t least = SIZE_MAX;
        for (const auto& [known, figure] : figures_) {
            // A key that only lacks its table is nearer than its spelling suggests.
            const bool lacks_table = known.ends_with(fmt::format(".{}", key));
            const size_t distance = lacks_table ? 1 : edit_distance(key.substr(0, kLongestKey), known);
            if (distance >= least) continue;
            least = distance;
            hint = fmt::format("; the nearest known key is '{}'", known);
        }
        return hint;
    }

    const fs::path& bundled_;
    Figures& figures_;
    RetiredKeys retired_;
    std::set<fs::path> seen_;
    std::set<fs::path> open_;  // the chain of files whose bases are being read
};

}  // namespace

bool Config::is_bundled(const fs::path& bundled, const std::string& name) {
    std::error_code error;
    return fs::path(name).is_relative() && fs::is_regular_file(bundled / (name + ".toml"), error);
}

Config Config::load(const fs::path& bundled, const std::string& name_or_file,
                    const std::vector<std::string>& overrides) {
    Config config;
    config.name_ = name_or_file;
    Loader loader(bundled, config.figures_);
    loader.add_file(name_or_file, {}, {});
    for (const std::string& option : overrides) loader.add_option(option);
    loader.finish();
    return config;
}

}  // namespace davsim::model
