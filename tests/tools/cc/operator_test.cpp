// Kernels that take a tiling key and tiling data, by themselves and as the entries of registered operators.
#include <catch2/catch.hpp>

#include "tests/support/command.h"
#include "tools/operator/kernel/build_settings.h"
#include "tools/operator/kernel/kernel_source.h"
#include "tools/support/bad_input.h"

using namespace davsim::test;
using Catch::Contains;

namespace {

CommandResult run_case(const ScratchFolder& folder, const std::string& text) {
    folder.write("case.toml", text);
    return run_command({davsim_command(), "run", "case.toml"}, folder);
}

davsim::op::KernelRequest request_in(const ScratchFolder& folder, uint64_t key) {
    davsim::op::KernelRequest request;
    request.folder = folder.path() / "repo/math/my_op";
    request.trees = {folder.path() / "repo"};
    request.type = "MyOp";
    request.file = request.function = "my_op";
    request.inputs = {{"x", /*float16*/ 1, /*FRACTAL_NZ*/ 29}};
    request.outputs = {{"x", /*int32*/ 3}};
    request.key = key;
    return request;
}

CommandResult compile_operator(const ScratchFolder& folder, const davsim::op::KernelRequest& request) {
    const davsim::op::KernelSource source = davsim::op::kernel_source(request);
    folder.write("wrapper.cpp", source.text);
    std::vector<std::string> command = {davsim_command(), "cc", "-shared", "wrapper.cpp", "-o", "k.so"};
    command.insert(command.end(), source.flags.begin(), source.flags.end());
    return run_command(command, folder);
}

// `tiling` has the keys of the last argument.
std::string operator_case(const std::string& expected, const std::string& tiling) {
    return "kernel = 'k.so'\nentry = 'my_op'\n[[arg]]\nvalue = 0\n[[arg]]\ndtype = 'int32'\nexpect = " + expected +
           "\n[[arg]]\nworkspace = 16777248\n[[arg]]\n" + tiling;
}

}  // namespace

TEST_CASE("a plain kernel reads the struct of its key, with fields given by name") {
    const ScratchFolder folder;
    folder.write("k.asc", R"(
#include <ascendc/tiling_key.h>
struct Small { int16_t a; };
struct Large { int16_t a; int32_t list[2]; Small inner; };
__aicore__ inline int first_of(__gm__ uint8_t* tiling) { GET_TILING_DATA(data, tiling); return data.a + sizeof data; }
__global__ void k(__gm__ int* out, __gm__ uint8_t* tiling) {
    REGISTER_TILING_DEFAULT(Small);
    REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR >= 10 && (TILING_KEY_VAR & 1) == 0", Large);
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    KERNEL_TASK_TYPE(12, KERNEL_TYPE_MIX_AIC_1_2);
    if (TILING_KEY_IS(1)) {
        out[0] = -1;
    } else if (TILING_KEY_LIST(11, 12)) {
        const int first = first_of(tiling);
        GET_TILING_DATA_MEMBER(Large, inner, inner, tiling);
        GET_TILING_DATA_PTR_WITH_STRUCT(Large, whole, tiling);
        COPY_TILING_WITH_ARRAY(int32_t, 2, whole->list, list);
#ifdef __DAV_VEC__
        if (get_subblockid() == 1) out[0] = first, out[1] = inner.a, out[2] = (*list)[1];
#endif
    }
}
__global__ void other(__gm__ int* out) { if (TILING_KEY_IS(7)) *out = 0; }
)");
    const std::string head = "kernel = 'k.asc'\ndefines = { TILING_KEY_VAR = 12 }\n";
    const CommandResult result = run_case(folder, head + R"(entry = 'k'
[[arg]]
expect = [116, 7, 6]
[[arg]]
value = { a = 100, list = [5, 6], inner = { a = 7 } }
)");
    CHECK_THAT(result.err, Contains("no findings"));
    CHECK(result.status == 0);

    const CommandResult other = run_case(folder, head + "entry = 'other'\n[[arg]]\ninput = [1]\n");
    CHECK_THAT(other.err, Contains("no branch of kernel 'other' takes the tiling key 12; its keys are 7"));
    CHECK(other.status == 3);
}

TEST_CASE("a plain kernel may take its struct from the host's header") {
    const ScratchFolder folder;
    folder.write("k.asc", R"(
#include "register/tilingdata_base.h"
namespace optiling {
BEGIN_TILING_DATA_DEF(Sizes) TILING_DATA_FIELD_DEF(int32_t, count); END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(MyOp, Sizes)
}
__global__ void k(__gm__ int* out, __gm__ uint8_t* tiling) { GET_TILING_DATA(data, tiling); *out = data.count; }
)");
    CHECK(run_case(folder, "kernel = 'k.asc'\n[[arg]]\nexpect = [9]\n[[arg]]\nvalue.count = 9\n").status == 0);
}

TEST_CASE("a key that no branch takes is an error") {
    const auto [flag, message] = GENERATE(table<std::string, std::string>({
        {"-DTILING_KEY_VAR=3", "no branch of kernel 'k' takes the tiling key 3; its keys are 1, 20"},
        {"-O0", "kernel 'k' needs a tiling key; define TILING_KEY_VAR as one of 1, 20"},
    }));
    const ScratchFolder folder;
    folder.write("k.asc", R"(
#include <ascendc/tiling_key.h>
template <int N> __aicore__ void pick(__gm__ int* out) { if (TILING_KEY_IS(N)) *out = 2; }
__global__ void k(__gm__ int* out) { if (TILING_KEY_IS(1)) *out = 1; else pick<20>(out); }
)");
    const CommandResult result = run_command({davsim_command(), "cc", flag, "-c", "k.asc"}, folder);
    CHECK_THAT(result.err, Contains(message));
    CHECK(result.status == 2);
}

TEST_CASE("an operator's kernel gets its types, the host's struct, its workspace and staged headers") {
    const ScratchFolder folder;
    folder.write("repo/common/inc/op_kernel/staged.h", "#include \"../sibling/deep/far.h\"\n#include \"util.h\"\n");
    folder.write("repo/other/sibling/op_kernel/deep/far.h", "constexpr int kFar = 40;\n");
    folder.write("repo/base/op_kernel/util.h", "constexpr int kUtil = 2;\n");
    folder.write("repo/math/near/op_kernel/util.h", "#error another operator's own\n");
    folder.write("repo/math/near/op_host/near_def.cpp", "");
    folder.write("repo/math/my_op/op_kernel/my_op.cpp", "#error for another chip\n");
    folder.write("repo/math/my_op/op_kernel/arch35/my_op.cpp", R"(
#include <ascendc/tiling_key.h>
#include <ascendc/workspace.h>
#include "../../inc/staged.h"
#include "simt_api/asc_simt.h"
#include "simt_api/asc_fp16.h"
#if ORIG_DTYPE_X != DT_FLOAT16 || ORIG_DTYPE_X == DT_BF16 || FORMAT_X != FORMAT_FRACTAL_NZ
#error wrong macros
#endif
__simt_vf__ inline void threads(__gm__ uint2* out) { out[threadIdx.x] = make_uint2(1, threadIdx.x); }
template <typename T> __aicore__ void never() { static_assert(sizeof(T) == 0); }
extern "C" __global__ __aicore__ void my_op(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    GET_TILING_DATA(data, tiling);
    auto* out = (__gm__ DTYPE_X_REF*)y;
    if (TILING_KEY_IS(1)) {
        never<General>();
    } else if (TILING_KEY_IS(5)) {
        asc_vf_call<threads>(dim3{2}, (__gm__ uint2*)y);
    }
#if TILING_KEY_VAR == 2
    TILING_KEY_IS(2);
    AscendC::SetSysWorkspace(workspace);
    out[0] = kFar + kUtil + sizeof(DTYPE_X);
    out[1] = data.flag + data.inner.count + data.last[1];
    out[2] = workspace - GetSysWorkSpacePtr() + (AscendC::GetUserWorkspace(workspace) != workspace);
#endif
}
)");
    davsim::op::KernelRequest request = request_in(folder, 2);
    request.classes = {
        {"Special", {{"uint8_t", "flag"}, {"Inner", "inner", 0, true, 8}, {"int16_t", "last", 2, false, 16}}},
        {"Inner", {{"uint32_t", "count"}}},
        {"General", {{"float", "scale"}}}};
    request.registered = {{"MyOp", "General"}, {"MyOp_2", "Special"}};
    REQUIRE(compile_operator(folder, request).status == 0);
    const CommandResult result = run_case(
        folder, operator_case("[44, 321, 16777216]", "value = { flag = 1, inner = { count = 20 }, last = [0, 300] }"));
    CHECK_THAT(result.err, Contains("no findings"));
    CHECK(result.status == 0);

    request.key = 5;
    REQUIRE(compile_operator(folder, request).status == 0);
    const CommandResult simt = run_case(folder, operator_case("[1, 0, 1, 1]", "value = { scale = 1.0 }"));
    CHECK_THAT(simt.err, Contains("no findings"));
    CHECK(simt.status == 0);
}

TEST_CASE("a template key gives the entry its arguments, its struct and its cores") {
    const ScratchFolder folder;
    folder.write("repo/math/my_op/op_kernel/my_op.cpp", R"(
#include <ascendc/tiling_key.h>
#include "ascendc/host_api/tiling/template_argument.h"
#define WIDE (1 << 5)
ASCENDC_TPL_ARGS_DECL(MyOp, ASCENDC_TPL_BOOL_DECL(flag, 0, 1),
    ASCENDC_TPL_UINT_DECL(tile, ASCENDC_TPL_4_BW, ASCENDC_TPL_UI_MIX, 1, 3, 5, WIDE, 64),
    ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT, C_DT_INT16, ASCENDC_TPL_INPUT(0)), );
ASCENDC_TPL_SEL(
    ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_BOOL_SEL(flag, 0), ASCENDC_TPL_UINT_SEL(tile, ASCENDC_TPL_UI_RANGE, 1, 4, 5),
        ASCENDC_TPL_DATATYPE_SEL(T, C_DT_FLOAT)),
    ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_AIC_ONLY), ASCENDC_TPL_BOOL_SEL(flag, 1)
        ASCENDC_TPL_UINT_SEL(tile, ASCENDC_TPL_UI_LIST, UNKNOWN, WIDE), ASCENDC_TPL_DATATYPE_SEL(T, C_DT_INT16),
        ASCENDC_TPL_TILING_STRUCT_SEL(mine::Chosen)));
struct Usual { float a; };
namespace mine { struct Chosen { int b; }; }
template <bool Flag, uint32_t Tile, typename T>
__global__ __aicore__ void my_op(__gm__ uint8_t*, __gm__ uint8_t* y, __gm__ uint8_t*, __gm__ uint8_t* tiling) {
    REGISTER_TILING_DEFAULT(Usual);
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    GET_TILING_DATA(data, tiling);
#ifdef __DAV_CUBE__
    *(__gm__ int*)y = data.b + Flag * 100 + Tile + sizeof(T);
#endif
}
)");
    constexpr uint64_t kKey = 1 | 3 << 1 | /*int16*/ 6 << 5;
    REQUIRE(compile_operator(folder, request_in(folder, kKey)).status == 0);
    CHECK(run_case(folder, operator_case("[1134]", "value = { b = 1000 }")).status == 0);

    CHECK_THAT(compile_operator(folder, request_in(folder, kKey - 1)).err,
               Contains("no branch of the kernel takes the tiling key 198: it stands for flag = 0, tile = 32, "
                        "T = int16_t, which no ASCENDC_TPL_ARGS_SEL selects") &&
                   Contains("its first key is 2"));
    CHECK_THAT(compile_operator(folder, request_in(folder, 5 << 1)).err, Contains("the index 5 for tile"));
    CHECK_THAT(compile_operator(folder, request_in(folder, kKey | 1 << 13)).err, Contains("has more bits"));
}

TEST_CASE("an operator's build says which source, options and synchronisation this chip gets") {
    const ScratchFolder folder;
    const davsim::op::KernelRequest request = request_in(folder, 0);
    const auto settings = [&] { return davsim::op::read_build_settings(request.folder, "MyOp", request.trees); };
    CHECK(settings().auto_sync);
    CHECK_THROWS_WITH(davsim::op::kernel_source(request), Contains("MyOp has no kernel") && Contains("my_op.cpp"));

    folder.write("repo/scripts/kernel/ascendc_config.json", R"([{"name": "Other", "compile_options": ["-DNO"]},
        {"name": "MyOp", "compute_units": ["ascend950"], "auto_sync": {"ascend910b": true, "ascend950": false},
         "compile_options": {"ascend950": ["--cce-no-dcache-flush", "-DA=1"]}}])");
    CHECK_FALSE(settings().auto_sync);
    CHECK(settings().options == std::vector<std::string>{"-DA=1"});

    folder.write("repo/math/my_op/op_kernel/CMakeLists.txt", R"(
add_kernel_sources(KERNEL_SRC arch35/main.cpp  # OPTIONS -DNO
    COMPUTE_UNITS ascend950 AUTO_SYNC true OPTIONS "-DB=2" "-I/toolkit" "--cce-simd-vf-fusion=false")
add_kernel_sources(KERNEL_SRC old.cpp COMPUTE_UNITS ascend910b OPTIONS -DNO)
add_ops_compile_options(Other OPTIONS -DNO)
add_ops_compile_options(ALL OPTIONS -DC)
)");
    CHECK(settings().source == "arch35/main.cpp");
    CHECK(settings().auto_sync);
    CHECK(settings().options == std::vector<std::string>{"-DA=1", "-DB=2", "--cce-simd-vf-fusion=false", "-DC"});

    folder.write("repo/scripts/kernel/ascendc_config.json", "[{");
    CHECK_THROWS_AS(settings(), davsim::BadInput);
}

TEST_CASE("an absent tensor has macros, unless the operator lists a binary without it") {
    const ScratchFolder folder;
    folder.write("repo/math/my_op/op_kernel/my_op.cpp", "");
    davsim::op::KernelRequest request = request_in(folder, 0);
    request.inputs = {{"a", 1, 2, /*is_absent=*/true}, {"b", 1, 2, /*is_absent=*/true}, {"c", 1}};
    request.outputs = {{"d", 1, 2, /*is_absent=*/true}};
    const auto defined = [&] {
        std::string names;
        for (const std::string& flag : davsim::op::kernel_source(request).flags) {
            if (flag.starts_with("-DDTYPE_")) names += flag[flag.find('=') - 1];
        }
        return names;
    };
    CHECK(defined() == "ABCD");
    folder.write("repo/math/my_op/op_host/config/ascend950/my_op_binary.json",
                 R"({"op_list": [{"inputs": [{}, {}, null]}, {"inputs": [{}, null, {}], "outputs": [null]}]})");
    CHECK(defined() == "AC");
}

TEST_CASE("ListTensorDesc reads a list of tensors of several ranks") {
    const ScratchFolder folder;
    folder.write("k.asc", R"(
#include "kernel_operator_list_tensor_intf.h"
__global__ void k(__gm__ uint64_t* list, __gm__ int* out) {
    list[7] = (uint64_t)out;
    AscendC::ListTensorDesc tensors(list);
    AscendC::TensorDesc<int> second;
    uint64_t shape[2];
    second.SetShapeAddr(shape);
    tensors.GetDesc(second, 1);
    second.GetDataPtr()[0] = tensors.GetSize();
    tensors.GetDataPtr<int>(1)[1] = second.GetDim() * 100 + second.GetShape(1) * 10 + second.GetIndex();
    out[2] = second.GetDataObj().GetSize();
}
)");
    CHECK(run_case(folder, R"(kernel = 'k.asc'
[[arg]]
input = [48, 0x200000001, 9, 0x200000002, 3, 4, 0, 0]
[[arg]]
expect = [2, 241, 12]
)")
              .status == 0);
}
