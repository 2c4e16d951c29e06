#include "tools/worker/values.h"

#include <cstdlib>

namespace davsim::worker {

cases::Node node_of(const Json& value, const std::string& origin, const std::string& key) {
    using Kind = cases::Node::Kind;
    cases::Node node;
    node.key = key;
    node.file = std::make_shared<const std::string>(origin);
    node.line = 0;
    if (value.is_boolean()) {
        node.kind = Kind::Bool;
        node.whole = value.get<bool>() ? 1 : 0;
    } else if (value.is_number()) {
        node.kind = Kind::Integer;
        value.get_to(node.whole);
    } else if (value.is_string()) {
        node.kind = Kind::String;
        value.get_to(node.letters);
    } else if (value.is_array()) {
        node.kind = Kind::List;
        for (const Json& item : value) node.items.push_back(node_of(item, origin, key));
    } else if (value.contains("real")) {
        node.kind = Kind::Real;
        node.real = std::strtod(value["real"].get<std::string>().c_str(), nullptr);
    } else if (value.contains("region")) {
        node.kind = Kind::Address;
        value["region"].get_to(node.whole);
        value["offset"].get_to(node.offset);
    } else {
        for (const auto& member : value.at("table").items())
            node.items.push_back(node_of(member.value(), origin, member.key()));
    }
    return node;
}

}  // namespace davsim::worker
