#include "tools/case/matrix.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

#include "runtime/host/choices/text.h"

namespace davsim::cases {
namespace {

using Kind = Node::Kind;

// Variables multiply a file's size, so the result has a limit of its own.
constexpr uint64_t kMostExpandedBytes = 256 << 20;

struct Axis {
    const Node* values;
    std::string table;  // such as "defines", for an axis that adds a member to one
    bool is_setting;
};

// Puts a value in another's place, where messages will point.
void place_at(Node& value, const Node& place) {
    value.key = place.key;
    if (value.kind != Kind::List) return;
    for (Node& item : value.items) place_at(item, place);
}

// The fields of nested structs get names such as "matmul.baseM".
void flatten_fields(const Node& table, const std::string& prefix, std::vector<Node>& fields) {
    for (const Node& member : table.items) {
        if (member.kind == Kind::Table) {
            flatten_fields(member, prefix + member.key + ".", fields);
        } else {
            Node place;
            place.key = prefix + member.key;
            place_at(fields.emplace_back(member), place);
        }
    }
}

// Beside a kernel, the names of an operator's settings are free for variables.
std::vector<Axis> axes_of(Node& matrix, bool has_operator) {
    std::vector<Axis> axes;
    matrix.table();
    for (Node& member : matrix.items) {
        const std::string& key = member.key;
        const bool is_operators = has_operator && member.kind == Kind::Table && (key == "attr" || key == "tiling");
        if (is_operators && key == "tiling") {
            std::vector<Node> fields;
            flatten_fields(member, "", fields);
            member.items = std::move(fields);
        }
        if (key == "defines" || key == "set" || is_operators) {
            for (const Node& values : member.table()) axes.push_back({&values, key, true});
        } else {
            axes.push_back({&member, "", key == "blocks" || key == "config" || (has_operator && key == "key")});
        }
    }
    return axes;
}

size_t count_points(const std::vector<Axis>& axes) {
    size_t count = 1;
    for (const Axis& axis : axes) {
        if (axis.values->list().empty()) axis.values->refuse_as_not("a list of at least one value");
        count *= axis.values->items.size();
        if (count <= kMostVariants) continue;
        axis.values->refuse(fmt::format("with '{}' the matrix has {} variants; a case has at most {}", axis.values->key,
                                        count, kMostVariants));
    }
    return count;
}

uint64_t weight_of(const Node& node) {
    uint64_t bytes = sizeof node + node.key.size() + node.letters.size();
    for (const Node& item : node.items) bytes += weight_of(item);
    return bytes;
}

class Variables {
public:
    void start_point(Node number) {
        values_.clear();
        number.key = "variant";
        values_.emplace("variant", std::move(number));
    }

    // A table's members are variables that change together.
    void define(const Node& value) {
        if (value.kind != Kind::Table) return define_one(value);
        for (const Node& member : value.items) define_one(member);
    }

    bool was_used(const std::string& name) const { return used_.contains(name); }

    void spend(const Node& node) {
        spent_ += weight_of(node);
        if (spent_ <= kMostExpandedBytes) return;
        node.refuse(fmt::format("the case expands to more than {} MiB; move its data to files, or split its matrix",
                                kMostExpandedBytes >> 20));
    }

    void substitute(Node& node) {
        for (Node& item : node.items) substitute(item);
        const std::string_view text = node.letters;
        std::string result;
        size_t done = 0;
        for (size_t open = text.find("${"); open != text.npos; open = text.find("${", done)) {
            const size_t close = text.find('}', open);
            if (close == text.npos) node.refuse(fmt::format("'{}' has a ${{ with no }}", node.key));
            Node value = evaluate(text.substr(open + 2, close - open - 2), node);
            spend(value);
            if (open == 0 && close + 1 == text.size()) {
                place_at(value, node);
                node = std::move(value);
                return;
            }
            result.append(text.substr(done, open - done)).append(value.text());
            done = close + 1;
        }
        if (done > 0) node.letters = result.append(text.substr(done));
    }

private:
    void define_one(const Node& value) {
        if (values_.emplace(value.key, value).second) return;
        value.refuse(fmt::format("there is a variable '{}' already", value.key));
    }

    Node operand(std::string_view word, const Node& place) {
        const std::string name(host::trimmed(word));
        if (const auto found = values_.find(name); found != values_.end()) {
            used_.insert(name);
            return found->second;
        }
        Node literal{Kind::Integer, place.key, place.file, place.line, 0, 0, {}, {}};
        const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), literal.whole);
        if (error == std::errc() && end == name.data() + name.size()) return literal;
        std::vector<std::string> known;
        known.reserve(values_.size());
        for (const auto& [other, value] : values_) known.push_back(other);
        place.refuse(fmt::format("the matrix has no variable '{}'{}", name, suggest(name, known)));
    }

    // A variable, or whole numbers multiplied and divided from left to right.
    Node evaluate(std::string_view formula, const Node& place) {
        size_t sign = formula.find_first_of("*/");
        Node value = operand(formula.substr(0, sign), place);
        while (sign != formula.npos) {
            const size_t next = formula.find_first_of("*/", sign + 1);
            const bool divides = formula[sign] == '/';
            const int64_t left = value.integer(0);
            const int64_t right = operand(formula.substr(sign + 1, next - sign - 1), place).integer(divides ? 1 : 0);
            if (divides && left % right != 0) {
                place.refuse(fmt::format("in ${{{}}}, {} is no multiple of {}", formula, left, right));
            }
            if (divides) value.whole = left / right;
            if (!divides && __builtin_mul_overflow(left, right, &value.whole)) {
                place.refuse(fmt::format("${{{}}} does not fit 64 bits", formula));
            }
            value.kind = Kind::Integer;
            value.line = place.line;
            sign = next;
        }
        return value;
    }

    std::map<std::string, Node> values_;
    std::set<std::string> used_;
    uint64_t spent_ = 0;
};

// The matrix wins over the top of the file.
void apply_setting(Node& top, const std::string& table, const Node& value) {
    Node* holder = &top;
    if (!table.empty()) {
        if (!top.find(table)) top.items.push_back({Kind::Table, table, value.file, value.line, 0, 0, {}, {}});
        holder = &*std::ranges::find(top.items, table, &Node::key);
    }
    if (holder->find(value.key)) holder->items.erase(std::ranges::find(holder->items, value.key, &Node::key));
    holder->items.push_back(value);
}

// A misspelt `blocks` would otherwise run the same launch several times, and pass.
void require_use(const Axis& axis, const Variables& variables) {
    if (axis.is_setting) return;
    const auto require = [&](const Node& value) {
        if (variables.was_used(value.key)) return;
        value.refuse(
            fmt::format("nothing refers to ${{{}}}; only blocks, config, defines.NAME and set.\"KEY\" take "
                        "effect by themselves, and for an operator key, attr.NAME and tiling.NAME",
                        value.key));
    };
    for (const Node& value : axis.values->items) {
        if (value.kind != Kind::Table) require(value);
        if (value.kind == Kind::Table) std::ranges::for_each(value.items, require);
    }
}

}  // namespace

std::vector<Point> expand_matrix(Node top) {
    Node matrix;
    if (const auto found = std::ranges::find(top.items, "matrix", &Node::key); found != top.items.end()) {
        matrix = std::move(*found);
        top.items.erase(found);
    }
    const std::vector<Axis> axes = axes_of(matrix, top.find("operator") != nullptr);
    const size_t count = count_points(axes);

    Variables variables;
    std::vector<Point> points;
    for (size_t index = 0; index < count; ++index) {
        variables.spend(top);
        variables.start_point({Kind::Integer, {}, top.file, 1, static_cast<int64_t>(index + 1), 0, {}, {}});
        Point point{"", top};
        size_t stride = count;
        for (const Axis& axis : axes) {
            const std::vector<Node>& values = axis.values->items;
            stride /= values.size();
            const Node& value = values[index / stride % values.size()];
            variables.spend(value);
            variables.define(value);
            if (axis.is_setting) apply_setting(point.top, axis.table, value);
            if (!point.name.empty()) point.name += ' ';
            point.name += value.kind == Kind::Table ? value.text() : value.key + "=" + value.text();
        }
        variables.substitute(point.top);
        points.push_back(std::move(point));
    }
    for (const Axis& axis : axes) require_use(axis, variables);
    return points;
}

}  // namespace davsim::cases
