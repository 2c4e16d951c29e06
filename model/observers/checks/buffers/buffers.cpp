#include "model/observers/checks/buffers/buffers.h"

#include <algorithm>

namespace davsim::model {
namespace {

// The bundled library gives its buffers' own position for both ends of a queue.
bool is_filled_by_v(uint64_t from, uint64_t to) {
    const auto source = static_cast<isa::Position>(from);
    return (source == isa::Position::VecOut || source == isa::Position::VecCalc) &&
           (to == from || space_at(to) == isa::Space::GM);
}

}  // namespace

std::string describe(const Extent& extent) {
    using enum isa::ExtentKind;
    const char* noun = extent.kind == Buffer ? "buffer" : extent.kind == Tile ? "tile" : "tensor";
    return fmt::format("{} of {} bytes at {:#x}", noun, extent.end - extent.begin, extent.begin);
}

void Buffers::follow(const BufferNoted& event) {
    using enum isa::BufferNote;
    switch (note_of(event)) {
        case Sized: {
            const auto note = fields_of<isa::SizedNote>(event);
            const bool at_source = space_at(note.to) == isa::Space::GM || space_at(note.from) == isa::Space::L0C;
            const isa::Space space = space_at(at_source ? note.from : note.to);
            const uint32_t queue = note.queue_buffers > 0 ? ++queues_ : 0;
            const bool filled_by_v = is_filled_by_v(note.from, note.to);
            for (uint64_t index = 0; index < std::max<uint64_t>(note.queue_buffers, 1); ++index) {
                const auto begin = static_cast<uint32_t>(note.address + index * note.bytes);
                add_buffer(
                    {space, begin, static_cast<uint32_t>(begin + note.bytes), isa::ExtentKind::Buffer, event.site},
                    queue, filled_by_v);
            }
            break;
        }
        case Allocated: {
            // Some queues are sized in ways that leave no note.
            const NotedTensor tensor(event);
            const uint64_t position = fields_of<isa::TensorNote>(event).position;
            const Buffer* known = holding(tensor.space, tensor.address);
            if (known == nullptr || known->queue == 0 || known->extent.begin != tensor.address ||
                known->extent.end < tensor.end)
                add_buffer({tensor.space, tensor.address, tensor.end, isa::ExtentKind::Buffer, event.site}, ++queues_,
                           is_filled_by_v(position, position));
            break;
        }
        case Made:
            add_view(NotedTensor(event), static_cast<isa::ExtentKind>(fields_of<isa::MadeNote>(event).kind),
                     event.site);
            break;
        case Released:
            buffers_.clear();
            std::erase_if(views_, [](const auto& view) { return view.second.kind == isa::ExtentKind::Part; });
            layout_.reset();
            break;
        case Untracked:
            std::erase_if(buffers_, [](const Buffer& buffer) { return buffer.queue != 0; });
            layout_.reset();
            break;
        default: break;
    }
}

// Pools hand out the same memory again.
void Buffers::add_buffer(const Extent& extent, uint32_t queue, bool filled_by_v) {
    if (extent.begin >= extent.end) return;
    std::erase_if(buffers_, [&](const Buffer& old) { return old.extent.overlaps(extent); });
    std::erase_if(views_, [&](const auto& view) {
        return view.second.kind == isa::ExtentKind::Part && view.second.overlaps(extent);
    });
    buffers_.push_back({extent, queue, filled_by_v});
    layout_.reset();
}

void Buffers::add_view(const NotedTensor& tensor, isa::ExtentKind kind, const isa::Site* site) {
    if (kind == isa::ExtentKind::Part) {
        const Buffer* buffer = holding(tensor.space, tensor.address);
        if (buffer == nullptr || tensor.end > buffer->extent.end || tensor.end == tensor.address) return;
    } else if (tensor.end <= tensor.address) {
        kind = isa::ExtentKind::Unbounded;
    }
    const Extent made{tensor.space, tensor.address, tensor.end, kind, site};
    Extent& view = views_[{tensor.space, tensor.end}];
    if (view.begin != made.begin || view.kind != made.kind) layout_.reset();
    view = made;
}

Buffer* Buffers::holding(isa::Space space, uint32_t address) {
    const auto found =
        std::ranges::find_if(buffers_, [&](const Buffer& buffer) { return buffer.extent.holds(space, address); });
    return found != buffers_.end() ? &*found : nullptr;
}

const Extent* Buffers::view_of(const NotedTensor& tensor) const {
    const auto found = views_.find({tensor.space, tensor.end});
    return found != views_.end() && found->second.begin <= tensor.address ? &found->second : nullptr;
}

Buffers::Source Buffers::source_of(const NotedTensor& tensor) {
    if (const Extent* own = view_of(tensor)) {
        if (own->kind == isa::ExtentKind::Unbounded) return {};
        Buffer* buffer = holding(own->space, own->begin);
        return {own, buffer != nullptr && own->end <= buffer->extent.end ? buffer : nullptr};
    }
    Buffer* by_end = tensor.address >= tensor.end ? holding(tensor.space, tensor.end - 1) : nullptr;
    if (by_end != nullptr && by_end->extent.end == tensor.end) return {nullptr, by_end};
    return {nullptr, holding(tensor.space, tensor.address)};
}

Extent Buffers::extent_of_tile(const NotedTensor& tile) const {
    const Extent* assigned = view_of(tile);
    const bool same = assigned != nullptr && assigned->begin == tile.address;
    return {tile.space, tile.address, tile.end, isa::ExtentKind::Tile, same ? assigned->sized : nullptr};
}

const Buffers::Layout& Buffers::layout() {
    if (layout_) return layout_;
    std::vector<Extent> all;
    all.reserve(buffers_.size() + views_.size());
    for (const Buffer& buffer : buffers_) all.push_back(buffer.extent);
    for (const auto& [end, view] : views_) all.push_back(view);
    return layout_ = std::make_shared<const std::vector<Extent>>(std::move(all));
}

}  // namespace davsim::model
