// What the vendor's compiler refuses in device code is an error or a warning at the user's line.
#include <catch2/catch.hpp>
#include <regex>
#include <set>

#include "tests/support/command.h"

namespace {

using davsim::test::CommandResult;

CommandResult check_source(const std::string& source, const std::string& flag = "-O0") {
    const davsim::test::ScratchFolder folder;
    folder.write("k.asc", source);
    return davsim::test::run_command(
        {davsim::test::davsim_command(), "cc", "-fsyntax-only", "-ferror-limit=0", flag, "k.asc"}, folder);
}

// A line that ends in `// error: TEXT` or `// warning: TEXT` must get such a message, and no other line any.
void check_marks(const std::string& source) {
    const CommandResult result = check_source(source);
    CAPTURE(result.err);
    std::set<int> marked, reported;
    std::istringstream lines(source);
    std::string text;
    for (int number = 1; std::getline(lines, text); ++number) {
        std::smatch mark;
        if (!std::regex_search(text, mark, std::regex("// (error|warning): (.*)"))) continue;
        marked.insert(number);
        CAPTURE(text);
        CHECK(std::regex_search(result.err, std::regex("k.asc:" + std::to_string(number) + "(:\\d+)?: " + mark.str(1) +
                                                       ": .*" + mark.str(2))));
    }
    const std::regex message("k.asc:(\\d+)(:\\d+)?: (error|warning)");
    for (std::sregex_iterator at(result.err.begin(), result.err.end(), message); at != std::sregex_iterator(); ++at)
        reported.insert(std::stoi(at->str(1)));
    CHECK(reported == marked);
    CHECK(result.status == (source.find("// error") == std::string::npos ? 0 : 2));
}

}  // namespace

TEST_CASE("what the manual rules out on the device is an error") {
    check_marks(R"(#include <cstdlib>
struct Shape { __aicore__ virtual int sides() const { return 3; } };
struct Base {};
struct Shared : virtual Base {};
__aicore__ int odd(int n);
__aicore__ int even(int n) { return n == 0 ? 1 : odd(n - 1); }
__aicore__ int odd(int n) { return n == 0 ? 0 : even(n - 1); }  // error: cannot recurse .* 'even'
struct Guard { __gm__ double* at; __aicore__ ~Guard() { ++*at; } };  // error: compute with double
__global__ void other(__ca__ int*) {}  // error: pointers lead to GM
__global__ void k(__gm__ int* x, __gm__ double* d, Shape* shape) {
    x[0] = shape->sides();  // error: virtual function 'sides'
    Shared shared;  // error: virtual base class
    x[1] = even(x[1]);
    d[0] = d[1] * d[2];  // error: compute with double
    const auto late = [](auto y) { return double(y) > 2; };  // error: compute with double
    x[2] = late(x[2]);
    Guard guard{d};
    int* heap = new int;  // error: no heap
    std::free(heap);  // error: no heap
    other(nullptr);  // error: only host code
})");
}

TEST_CASE("a vector function has the parameters and the callees that the manual allows") {
    check_marks(R"(
__aicore__ inline void plain() {}
__simd_callee__ inline void helper() { plain(); }  // error: 'plain' is not one
__simd_vf__ inline void inner() {}
__simd_vf__ inline int gives() { return 1; }  // error: must return void
__simd_vf__ inline void takes(int& count,  // error: cannot take a reference
                              __gm__ int* far,  // error: only pointers that are __ubuf__
                              void (*call)(),  // error: only pointers that are __ubuf__
                              __ubuf__ int* near) {
    helper();
    inner();  // error: 'inner' is not one
}
template <auto Function> __aicore__ void start() { Function(); }
__global__ void k(int n) { takes(n, nullptr, nullptr, nullptr); start<gives>(); })");
}

TEST_CASE("what the manual leaves in doubt is a warning, which -w hides and -Werror leaves alone") {
    const std::string source = R"(#include <algorithm>
int unmarked(int n) { return n; }
struct Plain { Plain() {} };
__simd_vf__ inline void loops(uint16_t n) {
    while (n > 9) --n;  // warning: only 'for' and 'if'
    for (uint16_t a = 0; a < n; ++a) for (uint16_t b = 0; b < n; ++b) for (uint16_t c = 0; c < n; ++c)
        for (uint16_t d = 0; d < n; ++d)
            for (uint16_t e = 0; e < n; ++e) {}  // warning: more than four deep
}
__global__ void k(__gm__ float* x, int n, double wide) {
    x[0] = x[0] * 0.1;  // warning: as in 0.5f
    x[1] = wide;  // warning: convert a double
    Plain plain;
    n = std::min(n, 4);  // warning: standard library
    loops(unmarked(n));  // warning: mark it __aicore__
    __VEC_SCOPE__ {
        switch (n) { case 1: break; }  // warning: only 'for' and 'if'
    }
})";
    check_marks(source);
    CHECK(check_source(source, "-w").err.empty());
    CHECK(check_source(source, "-Werror").status == 0);
}

TEST_CASE("host code, code that no kernel reaches and what the compiler works out break no rule") {
    check_marks(R"(
struct Shape { virtual double area() const { return 1; } };
double host(const Shape& shape, int n) { return n == 0 ? shape.area() : host(shape, n - 1) * 2; }
__aicore__ int unused(int n) { return n == 0 ? 0 : unused(n - 1); }
__aicore__ constexpr int gcd(int a, int b) { return b == 0 ? a : gcd(b, a % b); }
template <int N> __aicore__ int sum(int x) { if constexpr (N == 0) return x; else return sum<N - 1>(x) + N; }
template <bool Wide> __aicore__ float half_of(float x) { if (Wide) return double(x) / 2; return x / 2; }
__simd_vf__ inline void once() { do {} while (0); }
__aicore__ void first(__gm__ float* x, int n) { float a[6000]; a[n] = x[0]; x[1] = a[n + 1]; }
__global__ void k(__gm__ float* x, __gm__ double* d, int n) {
    constexpr double kThird = 1.0 / 3;
    const auto root = sqrt(x[0]);
    x[0] = gcd(12, 18) + sum<3>(n) + half_of<false>(x[1]) + float(kThird * 2) + 1 / root;
    d[0] = d[1];
    while (n > 9) --n;
    once();
    cce::printf("%f", x[0]);
    first(x, n);
    first(x, n + 1);
    __ubuf__ float on_chip[16384];
    on_chip[n] = 1;
})");
}

TEST_CASE("variables that are alive together must fit in 32 KiB") {
    check_marks(R"(
__global__ void k(__gm__ float* x, int n) {
    float small[4000];
    float large[4200];  // error: needs 328.. bytes, 16800 of them here
    small[n] = large[n] = x[0];
    x[1] = small[n + 1] + large[n + 1];
})");
}

TEST_CASE("vector registers take no room on the stack") {
    check_marks(R"(
struct Pair { vector_f32 low, high; };
__global__ __vector__ void k(uint16_t n) {
    __VEC_SCOPE__ {
        Pair pairs[70];
        vlds(pairs[n].low, (__ubuf__ float*)256, 0, NORM);
        vsts(pairs[n / 2].low, (__ubuf__ float*)512, 0, NORM_B32, pset_b32(PAT_ALL));
    }
})");
}

TEST_CASE("loops take no room on the stack") {
    check_marks(R"(
#define TWICE(code) code code
__global__ __vector__ void k(__gm__ int* x, int n) {
    volatile char bytes[32700];
    TWICE(TWICE(TWICE(TWICE(TWICE(for (int at = 0; at < n; ++at) x[at] = bytes[at];)))))
})");
}

TEST_CASE("what davsim lacks is named, with what to do") {
    const auto [source, message] = GENERATE(table<std::string, std::string>({
        {"#include <kernel_operator.h>\n__global__ void k() { AscendC::SoftMax(); }", "davsim env --ascend-c"},
        {"#include <c_api/asc_simd.h>", "davsim env --ascend-c"},
        {"#include <tensorflow/core/framework/absent.h>", "no adapters for frameworks"},
        {"#include <torch_npu/csrc/core/npu/NPUStream.h>", "no adapter for PyTorch"},
        {"#include <aclnn/aclnn_base.h>", "no aclnn operators"},
        {"#include <acl/acl_rt_compile.h>", "no run-time compilation"},
    }));
    const CommandResult result = check_source(source);
    CHECK(result.status == 2);
    CHECK_THAT(result.err, Catch::Contains(message));
}

TEST_CASE("the bundled library's tuples are no calls into the standard library") {
    check_marks(R"(#include "kernel_operator.h"
__global__ __vector__ void k(__gm__ int* x) {
    AscendC::Std::tuple<int, int> pair;
    const int first = x[0], second = x[1];
    pair = AscendC::Std::make_tuple(first, second);
    x[2] = AscendC::Std::get<1>(pair);
})");
}

TEST_CASE("a SIMT function has the parameters and the callees that the manual allows, and may recurse") {
    check_marks(R"(
__aicore__ inline void plain() {}
__callee__ inline void wait(__ubuf__ int* flag) { while (*flag == 0) {} }
__simt_callee__ inline int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }
__simt_vf__ inline int threads(  // error: must return void
    __ubuf__ int* flag,
    int* stack,  // error: only pointers that are __gm__ or __ubuf__
    int& count) {  // error: cannot take a reference
    plain();  // warning: 'plain' is neither
    wait(flag);
    return depth(count);
}
__global__ void k(int n) { cce::async_invoke<threads>(dim3(32), nullptr, &n, n); })");
}
