#include "tools/case/buffer.h"

#include <fmt/core.h>

#include <cmath>

#include "tools/data/foreign_formats.h"

namespace davsim::cases {
namespace {

using Kind = Node::Kind;

void refuse_together(const Node& one, const Node& other) {
    if (&one == &other) return;
    (one.line > other.line ? one : other)
        .refuse(
            fmt::format("'{}' does not go with '{}'; each argument needs an [[arg]] of its own", other.key, one.key));
}

double finite(const Node& node) {
    if (!std::isfinite(node.number())) node.refuse_as_not("a finite number");
    return node.number();
}

data::RandomValues read_random(const Node& node) {
    if (node.kind != Kind::Table) node.refuse_as_not("a table, such as { seed = 1 }");
    node.allow_keys({"seed", "distribution", "low", "high"});
    data::RandomValues values;
    const Node* seed = node.find("seed");
    if (!seed) node.refuse("'random' needs a 'seed'");
    values.seed = seed->integer(0);
    if (const Node* low = node.find("low")) values.low = finite(*low);
    if (const Node* high = node.find("high")) values.high = finite(*high);
    if (values.low && values.high && *values.low > *values.high) node.refuse("'low' must not be above 'high'");
    const Node* distribution = node.find("distribution");
    if (!distribution || distribution->string() == "uniform") return values;
    if (distribution->string() != "normal") distribution->refuse_as_not("'uniform' or 'normal'");
    if (values.low || values.high) distribution->refuse("a normal distribution takes no 'low' or 'high'");
    values.distribution = data::RandomValues::Distribution::Normal;
    return values;
}

const Node* checked_data(const Node* node) {
    if (node && node->kind == Kind::String) {
        if (const auto refusal = data::refusal_of_name(node->path()))
            node->refuse(fmt::format("{}: {}", node->letters, *refusal));
    }
    if (!node || node->kind == Kind::List || node->kind == Kind::String) return node;
    if (node->kind == Kind::Table) node->allow_keys({"fill"});
    if (node->items.empty()) node->refuse_as_not("a file's name, a list of numbers or { fill = ... }");
    return node;
}

}  // namespace

data::Tolerance read_tolerance(const Node& table) {
    data::Tolerance tolerance;
    for (const Node& member : table.items) {
        if (member.key != "rtol" && member.key != "atol" && member.key != "ulps") continue;
        if (finite(member) < 0) member.refuse_as_not("0 or more");
        if (member.key == "rtol") tolerance.rtol = member.number();
        if (member.key == "atol") tolerance.atol = member.number();
        if (member.key == "ulps") tolerance.ulps = member.integer(0);
    }
    return tolerance;
}

data::Allowance read_allowance(const Node& node) {
    if (node.kind != Kind::Table) node.refuse_as_not("a table, such as { share = 1e-5, atol = 1 }");
    node.allow_keys({"share", "rtol", "atol", "ulps"});
    const Node* share = node.find("share");
    if (!share) node.refuse("'mismatches' needs a 'share'");
    if (!share->is_number() || finite(*share) < 0 || share->number() >= 1)
        share->refuse_as_not("a fraction from 0 to below 1, such as 0.001 for 0.1%");
    return {share->number(), read_tolerance(node)};
}

void check_argument_keys(const Node& table) {
    table.allow_keys({"name", "input", "random", "fill", "expect", "save", "dtype", "shape", "rtol", "atol", "ulps",
                      "mismatches", "workspace", "value", "fields"});
    if (const Node* name = table.find("name")) name->string();
    const Node* contents = nullptr;
    for (const Node& member : table.items) {
        if (member.key == "input" || member.key == "random" || member.key == "fill") {
            if (contents) refuse_together(*contents, member);
            contents = &member;
        }
        if (member.key != "value" && member.key != "fields" && member.key != "workspace") continue;
        for (const Node& other : table.items) {
            const bool fills_workspace = member.key == "workspace" && other.key == "fill";
            if (other.key != "name" && !fills_workspace) refuse_together(member, other);
        }
    }
}

data::Shape read_shape(const Node& node) {
    if (node.is_number()) return {static_cast<uint64_t>(node.integer(0))};
    data::Shape shape;
    for (const Node& extent : node.list()) shape.push_back(extent.integer(0));
    return shape;
}

Buffer read_open_buffer(const Node& table) {
    check_argument_keys(table);
    Buffer buffer;
    buffer.input = checked_data(table.find("input"));
    buffer.expect = checked_data(table.find("expect"));
    buffer.fill = table.find("fill");
    buffer.dtype = table.find("dtype");
    buffer.save = table.find("save");
    for (const char* key : {"rtol", "atol", "ulps", "mismatches"}) {
        const Node* member = table.find(key);
        if (member && !buffer.expect) member->refuse(fmt::format("'{}' needs 'expect'", key));
    }
    buffer.tolerance = read_tolerance(table);
    if (const Node* mismatches = table.find("mismatches")) buffer.allowance = read_allowance(*mismatches);
    if (buffer.dtype) buffer.dtype->string();
    if (buffer.save && data::refusal_of_name(buffer.save->path()))
        buffer.save->refuse_as_not("the name of an .npy file, or of a raw one such as 'y.bin'");
    if (const Node* random = table.find("random")) buffer.random = read_random(*random);
    if (const Node* shape = table.find("shape")) buffer.shape = read_shape(*shape);
    if (const Node* workspace = table.find("workspace")) buffer.workspace = workspace->integer(0);
    return buffer;
}

Buffer read_buffer(const Node& table) {
    Buffer buffer = read_open_buffer(table);
    const auto has_size = [](const Node* data) { return data && data->kind != Kind::Table; };
    if (!buffer.shape && !buffer.workspace && !has_size(buffer.input) && !has_size(buffer.expect)) {
        table.refuse("the argument needs 'value', 'fields', 'workspace', 'shape', or a file in 'input' or 'expect'");
    }
    return buffer;
}

}  // namespace davsim::cases
