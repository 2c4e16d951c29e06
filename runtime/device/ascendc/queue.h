// Queues, which pass buffers from the pipe that fills them to the pipe that reads them, and back.
//
// Each buffer has a lock. A pipe waits for the lock's earlier releases when it gets the buffer, and releases it once
// its own work is done. Unlike flags, locks need no priming and leave nothing set.
#pragma once

#include <ascendc/resources.h>
#include <ascendc/tensor.h>

namespace AscendC {
namespace detail {

struct Route {
    TPosition position;  // of the buffers; MAX if there is no such route
    pipe_t writer;
    pipe_t reader;
};

__aicore__ constexpr Route route_of(TPosition from, TPosition to) {
    const Hardware source = GetPhyType(from), destination = GetPhyType(to);
    if (source == Hardware::GM && destination == Hardware::UB) return {to, PIPE_MTE2, PIPE_V};
    if (source == Hardware::UB && destination == Hardware::GM) return {from, PIPE_V, PIPE_MTE3};
    if (from == TPosition::VECIN && to == TPosition::VECOUT) return {from, PIPE_MTE2, PIPE_MTE3};
    if (from == TPosition::VECCALC && to == TPosition::VECCALC) return {from, PIPE_V, PIPE_V};
    if (source == Hardware::GM && destination == Hardware::L1) return {to, PIPE_MTE2, PIPE_MTE1};
    if (source == Hardware::L1 && destination == Hardware::FIXBUF) return {to, PIPE_FIX, PIPE_FIX};
    if (source == Hardware::L1 && (to == TPosition::A2 || to == TPosition::B2 || to == TPosition::C2)) {
        return {to, PIPE_MTE1, PIPE_M};
    }
    if (source == Hardware::L0C && destination == Hardware::GM) return {from, PIPE_M, PIPE_FIX};
    return {TPosition::MAX, PIPE_S, PIPE_S};
}

// The two ends of the route that a TQue names by its buffers' position.
__aicore__ constexpr TPosition source_of(TPosition position) {
    switch (position) {
        case TPosition::VECIN:
        case TPosition::A1:
        case TPosition::B1:
        case TPosition::C1: return TPosition::GM;
        case TPosition::A2: return TPosition::A1;
        case TPosition::B2: return TPosition::B1;
        case TPosition::C2:
        case TPosition::C2PIPE2GM: return TPosition::C1;
        default: return position;
    }
}

__aicore__ constexpr TPosition destination_of(TPosition position) {
    return position == TPosition::VECOUT || position == TPosition::CO1 ? TPosition::GM : position;
}

}  // namespace detail

// `Depth` is how many tensors may wait in it. With 0, DeQue and AllocTensor take the tensor as an argument.
template <TPosition From, TPosition To, int32_t Depth, auto Mask = 0>
class TQueBind {
    using Buffer = detail::QueueBuffer;
    static constexpr detail::Route kRoute = detail::route_of(From, To);
    static constexpr uint32_t kSlots = Depth > 0 ? Depth : 1;

    static_assert(kRoute.position != TPosition::MAX, "no queue joins these positions within one core");
    static_assert(Depth >= 0, "a queue's depth cannot be negative");
    static_assert(Mask == 0, "queues that convert layouts or take a TQueConfig are not supported");

public:
    template <typename T>
    __aicore__ LocalTensor<T> AllocTensor() {
        detail::require_buffers(generation_, "AllocTensor");
        const uint32_t index = find_free();
        detail::require(index < count_, "AllocTensor: all %u buffers of the queue are in use", count_);
        next_ = index + 1 == count_ ? 0 : index + 1;
        return hand_to<kRoute.writer, T>(buffer(index));
    }

    template <typename T>
    __aicore__ void AllocTensor(LocalTensor<T>& tensor) {
        tensor = AllocTensor<T>();
    }

    // The positions name one leg of a longer route, as when V works on the buffers of a VECIN to VECOUT queue.
    template <TPosition LegFrom, TPosition LegTo, typename T>
    __aicore__ bool EnQue(const LocalTensor<T>& tensor) {
        const uint32_t index =
            find(tensor, Buffer::Held, "EnQue: the tensor is not one that this queue has handed out");
        if constexpr (Depth > 0) {
            detail::require(length_ < kSlots, "EnQue: the queue is full; its depth is %d", Depth);
            waiting_[(head_ + length_++) % kSlots] = static_cast<uint8_t>(index);
        }
        take_from<leg<LegFrom, LegTo>().writer>(buffer(index), Buffer::Queued);
        return true;
    }

    template <typename T>
    __aicore__ bool EnQue(const LocalTensor<T>& tensor) {
        return EnQue<From, To, T>(tensor);
    }

    template <TPosition LegFrom, TPosition LegTo, typename T>
    __aicore__ LocalTensor<T> DeQue() {
        static_assert(Depth > 0, "DeQue: a queue of depth 0 needs the tensor as an argument");
        detail::require_buffers(generation_, "DeQue");
        detail::require(length_ > 0, "DeQue: the queue is empty");
        const uint32_t index = waiting_[head_ % kSlots];
        head_ = (head_ + 1) % kSlots;
        --length_;
        return hand_to<leg<LegFrom, LegTo>().reader, T>(buffer(index));
    }

    template <typename T>
    __aicore__ LocalTensor<T> DeQue() {
        return DeQue<From, To, T>();
    }

    template <typename T>
    __aicore__ void DeQue(LocalTensor<T>& tensor) {
        static_assert(Depth == 0, "DeQue: only a queue of depth 0 takes the tensor as an argument");
        hand_to<kRoute.reader, T>(buffer(find(tensor, Buffer::Queued, "DeQue: the tensor is not in the queue")));
    }

    template <typename T>
    __aicore__ void FreeTensor(const LocalTensor<T>& tensor) {
        const uint32_t index =
            find(tensor, Buffer::Held, "FreeTensor: the tensor is free, still queued, or from another queue");
        take_from<kRoute.reader>(buffer(index), Buffer::Free);
    }

    __aicore__ bool VacantInQue() const { return length_ < kSlots; }
    __aicore__ bool HasTensorInQue() const { return length_ > 0; }
    __aicore__ int32_t GetTensorCountInQue() const { return static_cast<int32_t>(length_); }
    __aicore__ bool HasIdleBuffer() const { return find_free() < count_; }

    // A queue holds no event ids, so there are none to give back.
    __aicore__ void FreeAllEvent() const {}

private:
    friend class TPipe;

    template <TPosition LegFrom, TPosition LegTo>
    __aicore__ static constexpr detail::Route leg() {
        constexpr detail::Route kLeg = detail::route_of(LegFrom, LegTo);
        static_assert(GetPhyType(kLeg.position) == GetPhyType(kRoute.position), "this queue has no such leg");
        return kLeg;
    }

    // TPipe then adds the buffers.
    __aicore__ void start(uint32_t count) {
        generation_ = detail::resources.generation;
        first_ = detail::resources.buffer_count;
        count_ = count;
        next_ = head_ = length_ = 0;
    }

    __aicore__ Buffer& buffer(uint32_t index) const { return detail::resources.buffers[first_ + index]; }

    // Buffers take turns, so that one can be filled while the last is read. Gives count_ if none is free.
    __aicore__ uint32_t find_free() const {
        for (uint32_t tried = 0, index = next_; tried < count_; ++tried, index = index + 1 == count_ ? 0 : index + 1) {
            if (buffer(index).state == Buffer::Free) return index;
        }
        return count_;
    }

    template <typename T>
    __aicore__ uint32_t find(const LocalTensor<T>& tensor, Buffer::State state, const char* otherwise) const {
        const bool possible =
            generation_ == detail::resources.generation && tensor.memory() == GetPhyType(kRoute.position);
        for (uint32_t index = 0; possible && index < count_; ++index) {
            const Buffer& candidate = buffer(index);
            const uint64_t offset = tensor.GetPhyAddr() - candidate.address;
            if (candidate.state == state && (offset == 0 || offset < candidate.bytes)) return index;
        }
        detail::fail(otherwise);
    }

    template <pipe_t Pipe, typename T>
    __aicore__ static LocalTensor<T> hand_to(Buffer& buffer) {
        buffer.state = Buffer::Held;
        if constexpr (kRoute.writer == kRoute.reader) {
            PipeBarrier<Pipe>();  // a lock orders nothing within one pipe
        } else {
            pass_lock<Pipe>(buffer.lock, false);
        }
        return {kRoute.position, buffer.address, static_cast<uint32_t>(detail::count_of<T>(buffer.bytes))};
    }

    template <pipe_t Pipe>
    __aicore__ static void take_from(Buffer& buffer, Buffer::State state) {
        buffer.state = state;
        if constexpr (kRoute.writer != kRoute.reader) pass_lock<Pipe>(buffer.lock, true);
    }

    template <pipe_t Pipe>
    __aicore__ static void pass_lock(MutexID lock, bool non_blocking) {
        if constexpr (!detail::is_for_other_core(kRoute.writer, kRoute.reader)) {
            get_buf(Pipe, lock, non_blocking);
            rls_buf(Pipe, lock, non_blocking);
        }
    }

    uint32_t generation_ = 0;
    uint32_t first_ = 0;  // among the core's buffers
    uint32_t count_ = 0;
    uint32_t next_ = 0;
    uint32_t head_ = 0;
    uint32_t length_ = 0;
    uint8_t waiting_[kSlots] = {};
};

template <TPosition Position, int32_t Depth, auto Mask = 0>
class TQue : public TQueBind<detail::source_of(Position), detail::destination_of(Position), Depth, Mask> {};

}  // namespace AscendC
