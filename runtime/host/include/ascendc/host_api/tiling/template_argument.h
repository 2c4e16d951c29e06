// Declares the arguments of a kernel's template, which the tiling packs into its key. This is the host's side.
#pragma once

#ifdef __CCE__
#include <davsim/operator/template_arguments.h>
#else

#include <cstdint>
#include <vector>

#include "davsim/operator_prelude.h"
#include "graph/c_types.h"

#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_AICORE 8
#define ASCENDC_TPL_VECTORCORE 9
#define ASCENDC_TPL_MIX_AICORE 10
#define ASCENDC_TPL_MIX_VECTOR_CORE 11

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8

#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2

// In a list of types or formats, these name the tensor that decides. Only a package's build needs to know.
#define ASCENDC_TPL_INPUT(index) (index)
#define ASCENDC_TPL_OUTPUT(index) (index)

constexpr uint64_t INVALID_TILING_KEY = UINT64_MAX;

namespace davsim::op {

// Any integer, bool or enumerator.
struct KeyNumber {
    template <typename T>
    KeyNumber(T number) : value(static_cast<uint64_t>(number)) {}

    uint64_t value;
};

struct KeyField {
    const char* name;
    uint32_t bits;
    std::vector<KeyNumber> declared = {};  // of an integer: its mode, and then its ranges and values
};

// From the low bit up. An integer is packed as its place among those declared, and anything else as itself.
// Logs an error and gives INVALID_TILING_KEY if an integer was not declared, or the fields take more than 64 bits.
uint64_t pack_key(const std::vector<KeyField>& fields, std::initializer_list<KeyNumber> arguments);

}  // namespace davsim::op

// clang-format off
#define ASCENDC_TPL_BOOL_DECL(name, ...) {#name, 1}
#define ASCENDC_TPL_DTYPE_DECL(name, ...) {#name, 8}
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) {#name, 8}
#define ASCENDC_TPL_FORMAT_DECL(name, ...) {#name, 8}
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) {#name, 8}
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) {#name, bits, {__VA_ARGS__}}
// clang-format on
#define ASCENDC_TPL_ARGS_DECL(type, ...) \
    static const std::vector<::davsim::op::KeyField> g_tilingDeclareParams = {__VA_ARGS__};
// The selections say which kernels exist, so they are checked when the kernel is compiled.
#define ASCENDC_TPL_SEL(...)

#define GET_TPL_TILING_KEY(...) ::davsim::op::pack_key(g_tilingDeclareParams, {__VA_ARGS__})
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))

#endif
