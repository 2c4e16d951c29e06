// asc_dump and its spellings for each memory. Those for UB and registers are in davsim/dump.h. See docs/printing.md.
#pragma once

#include <davsim/dump.h>

#ifndef __NPU_COMPILER_INTERNAL_PURE_SIMT__
namespace __asc_aicore {

template <typename T>
__aicore__ inline void asc_dump(__gm__ T* data, uint32_t label, uint32_t count) {
    davsim::dump_if_own<T>(davsim::isa::Space::GM, (uint64_t)data, label, count);
}

template <typename T>
__aicore__ inline void asc_dump(__cbuf__ T* data, uint32_t label, uint32_t count) {
    davsim::dump_if_own<T>(davsim::isa::Space::L1, (uint64_t)data, label, count);
}

template <typename T>
__aicore__ inline void asc_dump(__cc__ T* data, uint32_t label, uint32_t count) {
    davsim::dump_if_own<T>(davsim::isa::Space::L0C, (uint64_t)data, label, count);
}

template <typename T>
__aicore__ inline void asc_dump(__biasbuf__ T* data, uint32_t label, uint32_t count) {
    davsim::dump_if_own<T>(davsim::isa::Space::BiasTable, (uint64_t)data, label, count);
}

template <typename T>
__aicore__ inline void asc_dump(__fbuf__ T* data, uint32_t label, uint32_t count) {
    davsim::dump_if_own<T>(davsim::isa::Space::FixpipeBuffer, (uint64_t)data, label, count);
}

template <typename T>
__aicore__ inline void asc_dump_gm(__gm__ T* data, uint32_t label, uint32_t count) {
    davsim::dump_if_own<T>(davsim::isa::Space::GM, (uint64_t)data, label, count);
}

template <typename T>
__aicore__ inline void asc_dump_l1buf(__cbuf__ T* data, uint32_t label, uint32_t count) {
    davsim::dump_if_own<T>(davsim::isa::Space::L1, (uint64_t)data, label, count);
}

// Unlike __cbuf__, this name means L0C.
template <typename T>
__aicore__ inline void asc_dump_cbuf(__cc__ T* data, uint32_t label, uint32_t count) {
    davsim::dump_if_own<T>(davsim::isa::Space::L0C, (uint64_t)data, label, count);
}

}  // namespace __asc_aicore
#endif
