// The buffers, tensors and tiles that one core's program has laid out so far.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "model/observers/checks/noted_tensor.h"

namespace davsim::model {

struct Extent {
    isa::Space space;
    uint32_t begin, end;
    isa::ExtentKind kind;
    const isa::Site* sized;  // may be null

    bool holds(isa::Space in, uint64_t address) const { return in == space && address >= begin && address < end; }
    bool overlaps(const Extent& other) const { return other.space == space && other.begin < end && begin < other.end; }
    bool operator==(const Extent&) const = default;
};

// Such as "buffer of 512 bytes at 0x800".
std::string describe(const Extent& extent);

struct Buffer {
    enum class State : uint8_t { Unused, Taken, Queued, Free };

    Extent extent;
    uint32_t queue;            // 0 for a TBuf
    bool filled_by_v = false;  // as in a queue of VECOUT
    State state = State::Unused;
    const isa::Site* changed = nullptr;  // where it came into that state
    bool ever_freed = false;
};

class Buffers {
public:
    // Follows the notes that change the layout. Those of a buffer's state are left to the caller.
    void follow(const BufferNoted& event);

    std::vector<Buffer>& all() { return buffers_; }
    Buffer* holding(isa::Space space, uint32_t address);

    // What a tensor was taken from. Both are null if that is not known, and then nothing can be said of it.
    struct Source {
        const Extent* own = nullptr;  // if it has an extent of its own
        Buffer* buffer = nullptr;
    };
    Source source_of(const NotedTensor& tensor);
    Extent extent_of_tile(const NotedTensor& tile) const;

    // All extents. It stays as it is, so that a command can be judged when it finishes.
    using Layout = std::shared_ptr<const std::vector<Extent>>;
    const Layout& layout();

private:
    void add_buffer(const Extent& extent, uint32_t queue, bool filled_by_v);
    void add_view(const NotedTensor& tensor, isa::ExtentKind kind, const isa::Site* site);
    const Extent* view_of(const NotedTensor& tensor) const;

    std::vector<Buffer> buffers_;
    // Tensors and tiles with extents of their own, by their ends, which indexing leaves as they are.
    std::map<std::pair<isa::Space, uint32_t>, Extent> views_;
    uint32_t queues_ = 0;
    Layout layout_;  // null after a change
};

}  // namespace davsim::model
