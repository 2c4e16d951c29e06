#include "tools/case/operator_keys.h"

#include <fmt/core.h>

#include <algorithm>

#include "tools/case/buffer.h"
#include "tools/case/numbers.h"

namespace davsim::cases {
namespace {

std::vector<std::string> tensor_keys() {
    return {"input", "random", "fill", "expect",     "save",   "dtype",        "shape",
            "rtol",  "atol",   "ulps", "mismatches", "format", "origin_shape", "origin_format"};
}

void check_tensor(const Node& table) {
    for (const char* key : {"format", "origin_format"}) {
        if (const Node* format = table.find(key)) format->string();
    }
    if (const Node* shape = table.find("origin_shape")) read_shape(*shape);
    read_open_buffer(buffer_keys_of(table));
}

}  // namespace

OperatorKeys read_operator_keys(const Node& top) {
    OperatorKeys keys;
    if (const Node* sources = top.find("sources")) {
        for (const Node& tree : sources->kind == Node::Kind::String ? std::vector{*sources} : sources->list())
            keys.sources.push_back(tree.path());
    }
    if (const Node* attributes = top.find("attr")) keys.attributes.items = attributes->table();
    if (const Node* tiling = top.find("tiling")) keys.tiling.items = tiling->table();
    if (const Node* key = top.find("key")) {
        uint64_t bits = 0;
        put_number(*key, isa::Type::U64, std::as_writable_bytes(std::span(&bits, 1)), 0);
        keys.key = bits;
    }
    return keys;
}

void check_operator_argument(const Node& argument) {
    std::vector<std::string> known = tensor_keys();
    known.insert(known.end(), {"name", "absent", "list"});
    argument.allow_keys(known);
    if (const Node* name = argument.find("name")) name->string();
    // An absent tensor may keep its keys, so that a matrix can switch it on and off.
    if (is_absent(argument)) return;
    const Node* list = argument.find("list");
    if (!list) return check_tensor(argument);
    if (const Node others = buffer_keys_of(argument); !others.items.empty() || argument.find("format")) {
        list->refuse("with 'list', the keys of each tensor go under an [[arg.list]] of its own");
    }
    if (list->kind != Node::Kind::List) list->refuse("write [[arg.list]], with two brackets, above each tensor");
    for (const Node& table : list->items) {
        table.allow_keys(tensor_keys());
        check_tensor(table);
    }
}

bool is_absent(const Node& argument) {
    const Node* absent = argument.find("absent");
    if (absent && absent->kind != Node::Kind::Bool) absent->refuse_as_not("true or false");
    return absent && absent->whole != 0;
}

Node buffer_keys_of(Node table) {
    for (const char* key : {"name", "absent", "list", "format", "origin_shape", "origin_format"})
        std::erase_if(table.items, [&](const Node& member) { return member.key == key; });
    return table;
}

}  // namespace davsim::cases
