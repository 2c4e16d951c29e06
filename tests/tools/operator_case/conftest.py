"""A small repository of operators, laid out as the vendor's are, and a further tree that it needs."""

import json
import subprocess

import pytest

DEFINITION = """
#include "register/op_def_registry.h"
#include "register/op_impl_registry.h"

struct Mix : ops::OpDef {
    explicit Mix(const char* name) : OpDef(name) {
        using namespace ops;
        Input("x").ParamType(DYNAMIC).DataType({ge::DT_INT32, ge::DT_INT32, ge::DT_INT32}).FormatList({ge::FORMAT_ND});
        Input("count").DataTypeList({ge::DT_INT64}).FormatList({ge::FORMAT_ND}).ValueDepend(REQUIRED);
        Input("calls").DataTypeList({ge::DT_INT32}).FormatList({ge::FORMAT_ND});
        Input("extra").ParamType(OPTIONAL).DataType({ge::DT_BOOL, ge::DT_INT4, ge::DT_INT4})
            .Format({ge::FORMAT_ND, ge::FORMAT_ND, ge::FORMAT_NCHW});
        Output("y").DataTypeList({ge::DT_INT32}).FormatList({ge::FORMAT_ND}).InitValue(0);
        Output("calls").DataTypeList({ge::DT_INT32}).FormatList({ge::FORMAT_ND});
        Attr("scale").AttrType(OPTIONAL).Int(1);
        Attr("input").AttrType(OPTIONAL).String("");
        AICore().AddConfig("ascend950");
    }
};
OP_ADD(Mix);

static ge::graphStatus infer(gert::InferShapeContext* context) {
    *context->GetOutputShape(0) = *context->GetDynamicInputShape(0, 0);
    *context->GetOutputShape(1) = *context->GetRequiredInputShape(2);
    return ge::GRAPH_SUCCESS;
}
IMPL_OP_INFERSHAPE(Mix).InferShape(infer);
"""

TILING = """
#include <csignal>
#include <cstdio>
#include "../op_kernel/data.h"
#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"
#include "util/steps.h"

static ge::graphStatus plan(gert::TilingContext* context) {
    const int64_t count = *context->GetRequiredInputTensor(1)->GetData<int64_t>();
    if (count == -1) return std::fputs("count is negative\\n", stderr), ge::GRAPH_FAILED;
    std::fputs("[WARNING] [tiling.cpp:1] tried another\\nprinted\\n", stderr);
    if (count == -2) std::raise(SIGSEGV);
    if (count == -3) util::nowhere(1);
    MixData& data = *context->GetTilingData<MixData>();
    data = {int(context->GetIrInputInstanceInfo(0)->GetInstanceNum()), int(count),
            {int(*context->GetAttrs()->GetInt(0)), {util::offset(), 0}}, 0.1F,
            platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAic()};
    context->SetBlockDim(1);
    context->SetTilingKey(1);
    context->SetNeedAtomic(true);
    return ge::GRAPH_SUCCESS;
}
IMPL_OP_OPTILING(Mix).Tiling(plan);
"""

# y = scale * sum(x) + offsets + the first byte of extra, for `count` elements. Key 2 negates it.
KERNEL = """
#include "kernel_operator.h"
#include "../sibling/data.h"

extern "C" __global__ __aicore__ void mix(GM_ADDR x, GM_ADDR count, GM_ADDR calls, GM_ADDR extra, GM_ADDR y,
                                          GM_ADDR new_calls, GM_ADDR workspace, GM_ADDR tiling) {
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    REGISTER_TILING_DEFAULT(MixData);
    GET_TILING_DATA(data, tiling);
    int sign = 0;
    if (TILING_KEY_IS(1)) sign = 1;
    if (TILING_KEY_IS(2)) sign = -1;
    if (AscendC::GetBlockIdx() != 0) return;
    AscendC::ListTensorDesc terms(x);
    for (int at = 0; at < data.count; ++at) {
        int sum = data.line.offsets[0] + data.line.offsets[1] + (extra ? extra[0] + FORMAT_EXTRA : 0);
        for (int term = 0; term < data.terms; ++term) sum += data.line.scale * terms.GetDataPtr<int>(term)[at];
        reinterpret_cast<__gm__ int*>(y)[at] = sign * sum;
    }
    *reinterpret_cast<__gm__ int*>(new_calls) += 1;
    dcci(y, ENTIRE_DATA_CACHE);
}
"""

# Takes a matrix in fractals apart into its rows, and marks its positive elements.
SPREAD = """
#include "register/op_def_registry.h"
#include "register/op_impl_registry.h"
#include "utils/log/asc_cpu_log.h"

struct Spread : ops::OpDef {
    explicit Spread(const char* name) : OpDef(name) {
        Input("x").DataType({ge::DT_INT32}).Format({ge::FORMAT_FRACTAL_NZ});
        Output("rows").ParamType(ops::DYNAMIC).DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
        Output("mask").DataType({ge::DT_UINT1}).Format({ge::FORMAT_ND});
        AICore().AddConfig("ascend950");
    }
};
OP_ADD(Spread);

static ge::graphStatus infer(gert::InferShapeContext* context) {
    const gert::Shape& x = *context->GetInputShape(0);
    const size_t rows = context->GetIrOutputInstanceInfo(0)->GetInstanceNum();
    for (size_t row = 0; row < rows; ++row) *context->GetOutputShape(row) = {x[1]};
    *context->GetOutputShape(rows) = {x[0], 16};
    return ge::GRAPH_SUCCESS;
}
static ge::graphStatus plan(gert::TilingContext* context) {
    const gert::StorageShape& x = *context->GetInputShape(0);
    if (x.GetStorageShape()[1] != 1) {
        ASC_CPU_LOG_ERROR("%ld rows are too many", x.GetOriginShape()[0]);
        return ge::GRAPH_FAILED;
    }
    *context->GetTilingData<int64_t>() = x.GetOriginShape()[0];
    return context->SetBlockDim(1);
}
IMPL_OP(Spread).InferShape(infer).Tiling(plan);
"""

SPREAD_KERNEL = """
#include "kernel_operator.h"

__global__ __aicore__ void spread(GM_ADDR x, GM_ADDR rows, GM_ADDR mask, GM_ADDR workspace, GM_ADDR tiling) {
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    AscendC::ListTensorDesc list(rows);
    for (int row = 0; row < *reinterpret_cast<__gm__ int64_t*>(tiling); ++row) {
        uint64_t columns = 0;
        AscendC::TensorDesc<int> tensor;
        tensor.SetShapeAddr(&columns);
        list.GetDesc(tensor, row);
        uint16_t bits = 0;
        for (unsigned at = 0; at < columns; ++at) {
            const int value = reinterpret_cast<__gm__ int*>(x)[(at / 8 * 16 + row) * 8 + at % 8];
            list.GetDataPtr<int>(row)[at] = value;
            bits |= (value > 0) << at;
        }
        reinterpret_cast<__gm__ uint16_t*>(mask)[row] = bits;
    }
    dcci(mask, ENTIRE_DATA_CACHE);
}
"""

DATA = "struct MixData { int terms, count; struct { int scale, offsets[2]; } line; float share; unsigned cubes; };"
NEVER_BUILT = "#error this source is of no use\n"
# Nearer than the function that the tiling needs, and more than davsim would compile in search of it.
NAMESAKES = [
    "namespace util { static int offset() { return 1; } }",
    "using namespace util;\nnamespace own { int offset() { return 1; } }",
    "int own_util::offset() { return 1; }",
    "int choose(bool first) { return first ? util::offset() : util::offset() == 1; }",
]

FILES = {
    "ops/CMakeLists.txt": "",
    "ops/math/CMakeLists.txt": "",
    "ops/math/mix/op_host/mix_def.cpp": DEFINITION,
    "ops/math/mix/op_host/arch22/mix_tiling.cpp": NEVER_BUILT,
    "ops/math/mix/op_host/op_api/mix.cpp": NEVER_BUILT,
    "ops/math/mix/op_host/aclnn_mix.cpp": NEVER_BUILT,
    "ops/math/mix/op_host/fallback.cpp": NEVER_BUILT + "IMPL_OP(Mix).OpExecuteFunc(execute);",
    "ops/math/mix/op_kernel/mix.cpp": KERNEL,
    "ops/math/sibling/op_host/arch35/tiling.cpp": TILING,
    "ops/math/sibling/op_host/sibling_def.cpp": NEVER_BUILT + "OP_ADD(Sibling);",
    "ops/math/sibling/op_kernel/data.h": DATA,
    "ops/math/spread/op_host/spread.cpp": SPREAD,
    "ops/math/spread/op_kernel/spread.cpp": SPREAD_KERNEL,
    **{f"ops/math/near/op_host/copy_{at}.cpp": NEVER_BUILT + text for at, text in enumerate(NAMESAKES * 3)},
    "ops/draft/mix/op_host/mix.cpp": NEVER_BUILT + "OP_ADD(Mix);\nIMPL_OP_OPTILING(Mix).Tiling(plan);",
    "base/include/util/steps.h": "namespace util { int offset(); int nowhere(int); }",
    "base/tests/util/steps.h": NEVER_BUILT,
    "base/src/named_otherwise.cpp": "namespace util { int offset() { return 10; } }",
    "base/src/caller.cpp": NEVER_BUILT + "int twice() { return 2 * util::offset(); }",
}


class Project:
    def __init__(self, folder):
        self.folder = folder
        for name, text in FILES.items():
            self.write(name, text)

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def davsim(self, *words, **settings):
        return self.command("davsim", *words, **settings)

    def command(self, *words, sources="", flags=""):
        variables = [f"DAVSIM_CACHE={self.folder}/cache", f"DAVSIM_OPERATOR_SOURCES={sources}", "DAVSIM_ASCEND_C="]
        command = ["env", *variables, f"DAVSIM_OPERATOR_FLAGS={flags}", *words]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=300, check=False)

    def report(self):
        return json.loads((self.folder / "out/report.json").read_text())

    def built(self):
        return {file.name for file in (self.folder / "cache").iterdir() if file.suffix in (".o", ".so", ".pch")}


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("operators"))
