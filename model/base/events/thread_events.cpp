#include "model/base/events/thread_events.h"

namespace davsim::model {
namespace {

std::string spell_index(isa::Dim3 index, isa::Dim3 size) {
    return count_of(size) == size.x ? std::to_string(index.x) : fmt::format("({}, {}, {})", index.x, index.y, index.z);
}

}  // namespace

std::string ThreadBlock::describe(uint32_t thread) const {
    return fmt::format("thread {} of block {}", spell_index(index_in(size, thread), size), spell_index(index, grid));
}

}  // namespace davsim::model
