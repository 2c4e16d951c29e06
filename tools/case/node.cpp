#include "tools/case/node.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/base/config/config.h"
#include "model/base/config/spelling.h"
#include "model/base/config/toml_file.h"
#include "tools/support/bad_input.h"

namespace davsim::cases {
namespace {

constexpr int kMostDepth = 32;
constexpr size_t kLongestQuote = 80;

Node convert(const toml::node& from, std::string_view key, const std::shared_ptr<const std::string>& file, int depth) {
    Node node;
    node.key = key;
    node.file = file;
    node.line = std::max(from.source().begin.line, 1U);
    if (depth > kMostDepth) node.refuse(fmt::format("values nest more than {} deep", kMostDepth));
    if (const auto* table = from.as_table()) {
        std::vector<std::pair<const toml::key*, const toml::node*>> members;
        for (const auto& [name, member] : *table) members.emplace_back(&name, &member);
        std::ranges::sort(members, std::less<toml::source_position>(),
                          [](const auto& member) { return member.first->source().begin; });
        for (const auto& [name, member] : members) node.items.push_back(convert(*member, *name, file, depth + 1));
    } else if (const auto* list = from.as_array()) {
        node.kind = Node::Kind::List;
        for (const toml::node& item : *list) node.items.push_back(convert(item, key, file, depth + 1));
    } else if (const auto* flag = from.as_boolean()) {
        node.kind = Node::Kind::Bool;
        node.whole = flag->get() ? 1 : 0;
    } else if (const auto* whole = from.as_integer()) {
        node.kind = Node::Kind::Integer;
        node.whole = whole->get();
    } else if (const auto* real = from.as_floating_point()) {
        node.kind = Node::Kind::Real;
        node.real = real->get();
    } else if (const auto* letters = from.as_string()) {
        node.kind = Node::Kind::String;
        node.letters = letters->get();
    } else {
        node.refuse(fmt::format("'{}' is a date or a time, which no key takes; put it in quotes", key));
    }
    return node;
}

}  // namespace

std::string Node::origin() const { return line == 0 ? *file : fmt::format("{}:{}", *file, line); }

void Node::refuse(std::string_view problem) const { throw BadInput(fmt::format("{}: {}", origin(), problem)); }

void Node::refuse_as_not(std::string_view expected) const {
    std::string given = fmt::format("{:.{}}", text(), kLongestQuote);
    if (kind == Kind::String) given = "the string '" + given + "'";
    if (kind == Kind::List) given = fmt::format("a list of {}", items.size());
    if (kind == Kind::Table) given = "a table";
    refuse(fmt::format("'{}' must be {}, not {}", key, expected, given));
}

std::string Node::text() const {
    if (kind == Kind::Bool) return whole != 0 ? "true" : "false";
    if (kind == Kind::Integer) return std::to_string(whole);
    if (kind == Kind::Real) {
        // As a -D value, 2.0 must not become an integer.
        const std::string digits = fmt::to_string(real);
        return digits.find_first_not_of("-0123456789") == std::string::npos ? digits + ".0" : digits;
    }
    if (kind == Kind::String) return letters;
    std::vector<std::string> parts;
    parts.reserve(items.size());
    for (const Node& item : items) parts.push_back(kind == Kind::List ? item.text() : item.key + "=" + item.text());
    return fmt::to_string(fmt::join(parts, kind == Kind::List ? "x" : " "));
}

int64_t Node::integer(int64_t least, int64_t most) const {
    // People write large numbers as 1e6, which TOML reads as a float.
    const bool whole_real = kind == Kind::Real && std::trunc(real) == real && std::abs(real) < 0x1p63;
    const int64_t value = whole_real ? static_cast<int64_t>(real) : whole;
    if ((kind == Kind::Integer || whole_real) && value >= least && value <= most) return value;
    refuse_as_not(most == INT64_MAX ? fmt::format("a whole number of at least {}", least)
                                    : fmt::format("a whole number from {} to {}", least, most));
}

double Node::number() const {
    if (!is_number()) refuse_as_not("a number");
    return kind == Kind::Real ? real : static_cast<double>(whole);
}

const std::string& Node::string() const {
    if (kind != Kind::String) refuse_as_not("a string");
    return letters;
}

std::filesystem::path Node::path() const {
    if (kind != Kind::String || letters.empty()) refuse_as_not("a file's name in quotes");
    const std::optional<std::filesystem::path> typed = model::typed_path(letters);
    if (!typed) refuse(fmt::format("'{}' has a control character; {}", key, model::kBackslashAdvice));
    return std::filesystem::path(*file).parent_path() / *typed;
}

const std::vector<Node>& Node::list() const {
    if (kind != Kind::List) refuse_as_not("a list in [ ]");
    return items;
}

const std::vector<Node>& Node::table() const {
    if (kind != Kind::Table) refuse_as_not("a table");
    return items;
}

const Node* Node::find(std::string_view name) const {
    const auto found = std::ranges::find(table(), name, &Node::key);
    return found == items.end() ? nullptr : &*found;
}

void Node::allow_keys(const std::vector<std::string>& known) const {
    for (const Node& member : table()) {
        if (std::ranges::find(known, member.key) != known.end()) continue;
        member.refuse(fmt::format("unknown key '{:.{}}'{}", member.key, kLongestQuote, suggest(member.key, known)));
    }
}

Node read_nodes(const std::filesystem::path& file) {
    try {
        return convert(model::read_toml(file, "case", ""), "", std::make_shared<const std::string>(file), 0);
    } catch (const model::ConfigError& error) {
        throw BadInput(error.what());
    }
}

std::string suggest(std::string_view given, const std::vector<std::string>& known) {
    if (known.empty()) return "";
    const auto distance = [&](const std::string& name) {
        return model::edit_distance(given.substr(0, kLongestQuote), name);
    };
    const std::string& nearest = *std::ranges::min_element(known, {}, distance);
    if (distance(nearest) <= (nearest.size() + 1) / 2) return fmt::format("; did you mean '{}'?", nearest);
    return fmt::format("; expected one of: {}", fmt::join(known, ", "));
}

}  // namespace davsim::cases
