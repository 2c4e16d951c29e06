// The smallest matrix product, step by step. Both operands are one fractal of floats, 16 by 8.
#pragma once

#include "tests/findings/twin.h"

namespace twins {

constexpr int kOperand = 16 * 8;
constexpr int kProduct = 16 * 16;

// Element i of the product of the operand at x + step * kOperand with its own transpose.
inline float product(int step, int i) {
    const int row = step * kOperand + i / 16 * 8, column = step * kOperand + i % 16 * 8;
    float sum = 0;
    for (int k = 0; k < 8; ++k) sum += input(row + k) * input(column + k);
    return sum;
}

inline float products_in_turn(int i) { return product(i / kProduct, i % kProduct); }

__aicore__ inline __cbuf__ float* l1(int slot) { return (__cbuf__ float*)(slot * sizeof(float) * kOperand); }

__aicore__ inline void load_l1(int slot, Gm from) { copy_gm_to_cbuf_v2(l1(slot), from, 0, 1, 16, 0, 0, 16, 16); }

__aicore__ inline void load_l0(int slot) {
    load_cbuf_to_ca((__ca__ float*)nullptr, l1(slot), 0, 0, 1, 1, 1, 1, false);
    load_cbuf_to_cb((__cb__ float*)nullptr, l1(slot), 0, 0, 1, 1, 1, 1, false);
}

// Leaves the operands ready for M.
__aicore__ inline void feed(Gm from) {
    load_l1(0, from);
    order(PIPE_MTE2, PIPE_MTE1);
    load_l0(0);
    order(PIPE_MTE1, PIPE_M);
}

__aicore__ inline void multiply(bool add = false, uint8_t unit_flag = 0) {
    mad((__cc__ float*)nullptr, (__ca__ float*)nullptr, (__cb__ float*)nullptr, 16, 8, 16, unit_flag, true, false,
        !add);
}

__aicore__ inline void store_product(Gm to, uint8_t unit_flag = 0, QuantMode_t mode = NoQuant) {
    set_loop3_para(1);
    copy_matrix_cc_to_gm(to, (__cc__ float*)nullptr, 0, 16, 16, 16, 16, 0, 0, unit_flag, mode, 0, false, true, NoConv,
                         0, false, false, 0, false, false, false, false, false, false);
}

}  // namespace twins
