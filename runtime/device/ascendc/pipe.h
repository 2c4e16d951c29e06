// TPipe, which shares out a core's memories and event ids, and TBuf, a plain buffer that it can fill.
#pragma once

#include <ascendc/allocator.h>
#include <ascendc/queue.h>
#include <ascendc/resources.h>
#include <ascendc/system.h>
#include <davsim/buffer_notes.h>

namespace AscendC {

template <TPosition Position = TPosition::LCM>
class TBuf {
public:
    template <typename T>
    __aicore__ LocalTensor<T> Get() const {
        return Get<T>(static_cast<uint32_t>(detail::count_of<T>(bytes_)));
    }

    template <typename T>
    __aicore__ LocalTensor<T> Get(uint32_t count) const {
        return GetWithOffset<T>(count, 0);
    }

    // `offset` is in bytes.
    template <typename T>
    __aicore__ LocalTensor<T> GetWithOffset(uint32_t count, uint32_t offset) const {
        detail::require_buffers(generation_, "TBuf");
        const unsigned long long end = offset + detail::bytes_of<T>(count);
        detail::require(end <= bytes_, "TBuf: the tensor would end at byte %llu of a buffer of %u", end, bytes_);
        return {Position, address_ + offset, count};
    }

private:
    friend class TPipe;

    uint32_t generation_ = 0;
    uint32_t address_ = 0;
    uint32_t bytes_ = 0;
};

// A core has at most one at a time.
class TPipe {
public:
    __aicore__ TPipe() { Init(); }
    __aicore__ ~TPipe() { Destroy(); }
    TPipe(const TPipe&) = delete;
    TPipe& operator=(const TPipe&) = delete;

    __aicore__ void Init() {
        detail::Resources& all = detail::resources;
        detail::require(all.pipe == nullptr || all.pipe == this, "TPipe: another one exists; Destroy it first");
        all.pipe = this;
        ++all.generation;
        all.buffer_count = 0;
        all.locks = 0;
        __builtin_memset(all.events, 0, sizeof all.events);
        __builtin_memset(all.tops, 0, sizeof all.tops);
        all.top(Hardware::UB) = detail::first_free_address<Hardware::UB>();
        InitSocState();
    }

    // Both wait for all pipes, since the memory may be handed out again.
    __aicore__ void Destroy() {
        if (detail::resources.pipe != this) return;
        pipe_barrier(PIPE_ALL);
        detail::resources.pipe = nullptr;
        ++detail::resources.generation;
    }

    __aicore__ void Reset() {
        Destroy();
        Init();
    }

    template <TPosition From, TPosition To, int32_t Depth, auto Mask>
    __aicore__ bool InitBuffer(TQueBind<From, To, Depth, Mask>& queue, uint8_t count, uint32_t bytes) {
        detail::Resources& all = detail::resources;
        detail::require(count > 0, "InitBuffer: a queue needs at least one buffer");
        detail::require(all.buffer_count + count <= detail::kMostBuffers,
                        "InitBuffer: the queues of a core can have %u buffers in all", detail::kMostBuffers);
        queue.start(count);
        note_buffers<detail::route_of(From, To).position>(bytes, count);
        for (uint32_t i = 0; i < count; ++i) {
            const uint32_t address = take<detail::route_of(From, To).position>(bytes);
            all.buffers[all.buffer_count++] = {address, detail::round_up(bytes, ONE_BLK_SIZE), all.take_lock(),
                                               detail::QueueBuffer::Free};
        }
        return true;
    }

    template <TPosition Position>
    __aicore__ bool InitBuffer(TBuf<Position>& buffer, uint32_t bytes) {
        note_buffers<Position>(bytes, 0);
        buffer.generation_ = detail::resources.generation;
        buffer.address_ = take<Position>(bytes);
        buffer.bytes_ = detail::round_up(bytes, ONE_BLK_SIZE);
        return true;
    }

    // Gives a free id without taking it.
    __aicore__ TEventID FetchEventID(HardEvent event) const {
        const int64_t id = sff0(taken(event));
        detail::require(id < detail::kEventIds, "TPipe: all %d ids of this event are taken", detail::kEventIds);
        return static_cast<TEventID>(id);
    }

    template <HardEvent Event>
    __aicore__ TEventID FetchEventID() const {
        return FetchEventID(Event);
    }

    template <HardEvent Event>
    __aicore__ TEventID AllocEventID() {
        const TEventID id = FetchEventID(Event);
        taken(Event) |= 1 << id;
        return id;
    }

    template <HardEvent Event>
    __aicore__ void ReleaseEventID(TEventID id) {
        const bool allocated = id >= 0 && id < detail::kEventIds && (taken(Event) >> id & 1) != 0;
        detail::require(allocated, "ReleaseEventID: id %d of this event is not allocated", id);
        taken(Event) &= ~(1 << id);
    }

private:
    __aicore__ static uint8_t& taken(HardEvent event) { return detail::resources.events[static_cast<int>(event)]; }

    // Tells the checks of the buffers that are about to be taken. The compiler notes all other calls by itself.
    template <TPosition Position>
    DAVSIM_INTRINSIC static void note_buffers(uint32_t bytes, uint64_t queue_buffers) {
        constexpr Hardware kMemory = GetPhyType(Position);
        const auto position = static_cast<uint64_t>(Position);
        davsim_buffer_note(nullptr, static_cast<uint32_t>(davsim::isa::BufferNote::Sized),
                           davsim::isa::kWordsIn<davsim::isa::SizedNote>, position, position,
                           uint64_t{detail::resources.top(kMemory)},
                           uint64_t{detail::round_up(bytes, detail::facts_of(kMemory).alignment)}, queue_buffers);
    }

    template <TPosition Position>
    __aicore__ uint32_t take(uint32_t bytes) {
        constexpr Hardware kMemory = GetPhyType(Position);
        detail::require(detail::resources.pipe == this, "InitBuffer: the TPipe has been destroyed");
        return detail::take<kMemory>(detail::resources.top(kMemory), bytes, "InitBuffer");
    }
};

// Lends all of a memory that InitBuffer has not handed out, if any is left.
template <typename T, TPosition Position>
__aicore__ inline bool PopStackBuffer(LocalTensor<T>& tensor) {
    constexpr Hardware kMemory = GetPhyType(Position);
    static_assert(detail::facts_of(kMemory).bytes > 0, "PopStackBuffer: the position must be on the chip");
    detail::require(detail::resources.pipe != nullptr, "PopStackBuffer: there is no TPipe");
    const uint32_t top = detail::resources.top(kMemory);
    const uint32_t bytes = detail::facts_of(kMemory).bytes - top;
    tensor = LocalTensor<T>(Position, top, static_cast<uint32_t>(detail::count_of<T>(bytes)));
    return bytes > 0;
}

}  // namespace AscendC
