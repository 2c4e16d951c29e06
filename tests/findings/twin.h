// A twin is a kernel that makes one mistake if `faulty` is set, and is correct if not. The finding must name the lines
// that end in `// @name`. twins_test.cpp has what else it must say.
#pragma once

#include <initializer_list>

namespace twins {

using Gm = __gm__ float*;
using Ub = __ubuf__ float*;

constexpr int kFloats = 1024;  // in each allocation but `ragged`
constexpr int kRaggedFloats = 61;
constexpr int kTile = 64;  // a register's worth

struct Args {
    Gm x;       // holds input(i)
    Gm y;       // the result; it starts as zeros
    Gm work;    // starts as zeros
    Gm ragged;  // starts like x
    Gm fresh;   // has never been written
    Gm freed;
    bool faulty;
};

struct Twin {
    const char* name;
    void (*kernel)(Args);
    // The correct kernel writes expected(i) to the first `results` places of y, and nothing to the rest.
    int results;
    float (*expected)(int);
    int blocks = 1;
};

// Each file calls this once, before main.
bool enlist(std::initializer_list<Twin> twins) noexcept;

constexpr float input(int i) { return static_cast<float>(i % 61 + 1); }
inline float input_plus_one(int i) { return input(i) + 1; }

__aicore__ inline Ub tile(int index) { return (Ub)(index * sizeof(float) * kTile); }

__aicore__ inline void order(pipe_t from, pipe_t to, int id = 0) {
    set_flag(from, to, id);
    wait_flag(from, to, id);
}

__aicore__ inline void load(Ub to, Gm from, int count = kTile) {
    copy_gm_to_ubuf_align_v2(to, from, 0, 1, count * sizeof(float), 0, 0, false, 0, 0, 0);
}

__aicore__ inline void store(Gm to, Ub from, int count = kTile) {
    copy_ubuf_to_gm_align_v2(to, from, 0, 1, count * sizeof(float), 0, 0, 0);
}

// It loads a whole register, whatever the count.
__aicore__ inline void add_one(Ub to, Ub from, uint32_t count = kTile) {
    __VEC_SCOPE__ {
        const vector_bool mask = plt_b32(count, POST_UPDATE);
        vector_f32 value;
        vlds(value, from, 0, NORM);
        vadds(value, value, 1.0F, mask);
        vsts(value, to, 0, NORM_B32, mask);
    }
}

__aicore__ inline void fill(Ub to, float scalar) {
    __VEC_SCOPE__ {
        vector_f32 value;
        vbr(value, scalar);
        vsts(value, to, 0, NORM_B32, pset_b32(PAT_ALL));
    }
}

// Stores a tile that MTE2 has loaded, plus one.
__aicore__ inline void finish(Gm to, Ub from) {
    order(PIPE_MTE2, PIPE_V);
    add_one(from, from);
    order(PIPE_V, PIPE_MTE3);
    store(to, from);
}

// Over all blocks of a vector kernel, with a cross-core flag of mode 0.
__aicore__ inline void barrier_of_cores() {
    pipe_barrier(PIPE_ALL);
    ffts_cross_core_sync(PIPE_MTE3, 1);
    wait_flag_dev(0);
}

}  // namespace twins
