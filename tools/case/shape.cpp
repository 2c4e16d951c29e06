#include "tools/case/shape.h"

#include <fmt/core.h>

#include <array>

namespace davsim::cases {
namespace {

isa::LaunchShape::Size read_size(const Node& node, int64_t most) {
    if (node.kind != Node::Kind::List) return {node.integer(1, most)};
    if (node.items.empty() || node.items.size() > 3) node.refuse_as_not("a number, or a list of one to three");
    std::array<int64_t, 3> sides = {1, 1, 1};
    int64_t room = most;
    for (size_t at = 0; at < node.items.size(); ++at) {
        sides[at] = node.items[at].integer(1, most);
        room /= sides[at];
        if (room == 0) node.refuse(fmt::format("'{}' must come to at most {}", node.key, most));
    }
    return {sides[0], sides[1], sides[2]};
}

}  // namespace

isa::LaunchShape read_shape(const Node* blocks, const Node* threads, const Node* ub_bytes, int64_t most_blocks) {
    isa::LaunchShape shape;
    if (blocks) shape.grid = read_size(*blocks, most_blocks);
    if (threads) shape.threads = read_size(*threads, INT32_MAX);
    if (ub_bytes) shape.ub_bytes = ub_bytes->integer(0, INT32_MAX);
    shape.has_threads = threads != nullptr;
    shape.has_ub_bytes = ub_bytes != nullptr;
    return shape;
}

}  // namespace davsim::cases
