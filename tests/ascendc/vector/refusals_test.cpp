// Checks that what the vector calls cannot do is an error that says why.
#include <catch2/catch.hpp>
#include <string>

#include "tests/support/command.h"

using davsim::test::davsim_command;
using davsim::test::run_command;

namespace {

struct Refusal {
    const char* code;
    const char* message;
};

constexpr const char* kPreamble = R"(
#include <acl/acl.h>
#include <kernel_operator.h>
using namespace AscendC;
template <typename T> __aicore__ LocalTensor<T> ub() { return {TPosition::VECCALC, 0, 1024}; }
constexpr QuantizeConfig kTensor{QuantizePolicy::PER_TENSOR, false}, kGroup{QuantizePolicy::PER_GROUP, false};
)";

constexpr Refusal kAtCompileTime[] = {
    {"Cast(ub<int8_t>(), ub<float>(), RoundMode::CAST_RINT, 8);", "no conversion between these types"},
    {"Abs(ub<int64_t>(), ub<int64_t>(), 8);", "no vector calls on 64-bit elements"},
    {"Abs(ub<int8_t>(), ub<int8_t>(), 8, 1, {});", "a call with a mask takes 16-bit or 32-bit elements"},
    {"Quantize<kTensor>(ub<fp4x2_e2m1_t>(), ub<half>(), 1, 0, {1, 64});", "with PER_GROUP also fp4"},
    {"Quantize<kGroup>(ub<int8_t>(), ub<half>(), 1, 0, {1, 64, 32});", "only PER_TENSOR takes a scalar scale"},
    {"Reg::RegTensor<float, Reg::RegTraitNumTwo> pair;", "no register pairs"},
    {"Reg::LocalMemBar<Reg::MemType::VEC_LOAD, Reg::MemType::VEC_LOAD>();", "no barrier between"},
};

constexpr Refusal kAtRunTime[] = {
    {"Abs(ub<float>(), ub<float>(), -1);", "cannot work on -1 elements"},
    {"Abs(ub<float>(), ub<float>(), 65, 1, {});", "asks for 65 elements of a repeat, which has 64"},
    {"Abs(LocalTensor<float>(TPosition::A1, 0, 8), ub<float>(), 8);", "must be in UB"},
    {"Exp(ub<int32_t>(), ub<int32_t>(), 8);", "vexp"},
    {"Cast(ub<bfloat16_t>(), ub<float>(), RoundMode::CAST_ODD, 8);", "vcvt"},
    {"Quantize<kTensor>(ub<int8_t>(), ub<half>(), 1, 0, {2, 48});", "n must be a multiple of 32, and is 48"},
    {"Quantize<kGroup>(ub<int8_t>(), ub<half>(), ub<half>(), 0, {1, 64});", "groupSize must be a positive multiple"},
};

}  // namespace

TEST_CASE("unsupported types and options are refused at compile time") {
    std::string source = kPreamble;
    int count = 0;
    for (const Refusal& refusal : kAtCompileTime) {
        source += "__aicore__ void refused" + std::to_string(count++) + "() { " + refusal.code + " }\n";
    }
    const davsim::test::ScratchFolder folder;
    folder.write("refused.asc", source);
    const auto result =
        run_command({davsim_command(), "cc", "-fsyntax-only", "-ferror-limit=0", "refused.asc"}, folder);

    CHECK(result.status != 0);
    for (const Refusal& refusal : kAtCompileTime) CHECK_THAT(result.err, Catch::Contains(refusal.message));
}

TEST_CASE("a call that breaks a rule stops its kernel") {
    std::string source = std::string(kPreamble) + "__global__ __vector__ void broken(int choice) {\n";
    int count = 0;
    for (const Refusal& refusal : kAtRunTime) {
        source += "if (choice == " + std::to_string(count++) + ") " + refusal.code + "\n";
    }
    source += R"(}
        int main(int, char** argv) {
            aclrtSetDevice(0);
            broken<<<1, nullptr, nullptr>>>(argv[1][0] - '0');
            aclrtSynchronizeDevice();
        })";
    const davsim::test::ScratchFolder folder;
    folder.write("broken.asc", source);
    REQUIRE(run_command({davsim_command(), "cc", "broken.asc", "-o", "broken"}, folder).status == 0);

    for (int choice = 0; choice < count; ++choice) {
        const auto result = run_command({davsim_command(), "run", "./broken", std::to_string(choice)}, folder);
        CHECK(result.status == 3);
        CHECK_THAT(result.out + result.err, Catch::Contains(kAtRunTime[choice].message));
    }
}
