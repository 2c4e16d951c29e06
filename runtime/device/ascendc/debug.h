// Printing in kernels. See docs/printing.md.
#pragma once

#include <ascendc/tensor.h>
#include <davsim/assertions.h>
#include <utils/debug/asc_dump.h>
#include <utils/debug/asc_time.h>

#include <cstdio>

namespace AscendC {

using ::printf;

template <typename Text, typename... Values>
DAVSIM_INTRINSIC void PRINTF(Text* format, Values... values) {
    AscendC::printf(format, values...);
}

namespace detail {

template <typename T>
__aicore__ inline void dump(const LocalTensor<T>& tensor, uint32_t label, uint32_t count, const uint32_t* shape,
                            uint32_t rank) {
    if constexpr (kDumps) require(tensor.memory() != Hardware::MAX, "DumpTensor: the tensor is in no memory");
    davsim::dump_if_own<T>(davsim::space_of(tensor.memory()), tensor.GetPhyAddr(), label, count, shape, rank);
}

template <typename T>
__aicore__ inline void dump(const GlobalTensor<T>& tensor, uint32_t label, uint32_t count, const uint32_t* shape,
                            uint32_t rank) {
    davsim::dump_if_own<T>(davsim::isa::Space::GM, (uint64_t)tensor.GetPhyAddr(), label, count, shape, rank);
}

}  // namespace detail

// Waits for all pipes, and prints the first `count` elements of a LocalTensor or a GlobalTensor.
template <typename T, template <typename> class Tensor>
__aicore__ inline void DumpTensor(const Tensor<T>& tensor, uint32_t label, uint32_t count) {
    detail::dump(tensor, label, count, nullptr, 0);
}

template <typename T, template <typename> class Tensor>
__aicore__ inline void DumpTensor(const Tensor<T>& tensor, uint32_t label, uint32_t count, const ShapeInfo& info) {
    detail::dump(tensor, label, count, info.shape, info.shapeDim);
}

template <typename T, template <typename> class Tensor>
__aicore__ inline void DumpAccChkPoint(const Tensor<T>& tensor, uint32_t label, uint32_t offset, uint32_t count) {
    DumpTensor(tensor[offset], label, count);
}

__aicore__ inline void PrintTimeStamp(uint32_t label) { asc_time_stamp(label); }

__aicore__ inline void MetricsProfStart() { asc_prof_start(); }
__aicore__ inline void MetricsProfStop() { asc_prof_stop(); }

template <pipe_t Pipe>
__aicore__ inline void MarkStamp(uint16_t index) {
    asc_mark_stamp<Pipe>(index);
}

template <pipe_t Pipe, uint16_t Index>
__aicore__ inline void MarkStamp() {
    asc_mark_stamp<Pipe, Index>();
}

// Waits for all pipes, and then for `Cycles` more.
template <int Cycles = 1>
__aicore__ inline void Nop() {
    davsim::pause(Cycles);
}

}  // namespace AscendC
