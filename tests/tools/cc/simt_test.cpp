// The SIMT language: what the compiler itself gives to threads, in both forms.
#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "tests/support/command.h"

namespace {

using davsim::test::CommandResult;
using davsim::test::ScratchFolder;

CommandResult run_davsim(const ScratchFolder& folder, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), davsim::test::davsim_command());
    return davsim::test::run_command(arguments, folder);
}

std::string must_succeed(const ScratchFolder& folder, const std::vector<std::string>& arguments) {
    const CommandResult result = run_davsim(folder, arguments);
    INFO(result.err);
    REQUIRE(result.status == 0);
    return result.out + result.err;
}

// A program gets words of GM that are all 0, and prints some of them at its end.
constexpr const char* kWordsHeader = R"(
#include <cstdio>
#include "acl/acl.h"
#include "simt_api/asc_simt.h"

inline int* make_words() {
    void* words = nullptr;
    aclrtSetDevice(0);
    aclrtMalloc(&words, 1024, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemset(words, 1024, 0, 1024);
    return (int*)words;
}

inline void print_words(const int* words, int count) {
    int copy[256];
    aclrtSynchronizeDevice();
    aclrtMemcpy(copy, sizeof copy, words, sizeof copy, ACL_MEMCPY_DEVICE_TO_HOST);
    for (int at = 0; at < count; ++at) std::printf("%d ", copy[at]);
}
)";

constexpr const char* kWholeKernels = R"(
#include <math.h>
#include "words.h"

struct Triple { short a, b, c; };
__aicore__ int elsewhere(const int* anywhere);
__aicore__ int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }

// One pointer leads to each memory in turn, and the first variable in UB is not at null.
__global__ void pointers(int* out) {
    __ubuf__ int first;
    extern __ubuf__ int rest[];
    int own = 3;
    first = 1, rest[0] = 2, out[3] = 4;
    const int* places[] = {&first, rest, &own, out + 3};
    for (int at = 0; at < 3 + out[4]; ++at) out[at] = places[at] != nullptr ? elsewhere(places[at]) : -1;
    out[4] = (char*)rest - (char*)&first;
}

// Four warps write the four elements of one vector, and two write neighbouring structs.
__global__ __launch_bounds__(128) void neighbours(int4* vector, Triple* triples) {
    if (threadIdx.x == 0) vector->x = 5;
    if (threadIdx.x == 32) vector->y = 6;
    if (threadIdx.x == 64) vector->z = 7;
    if (threadIdx.x == 96) vector->w = 8;
    if (threadIdx.x % 64 == 0) triples[threadIdx.x / 64] = Triple{9, 0, 0};
}

__global__ void arithmetic(int* out, float huge, float tiny, Triple by_value) {
    out[0] = (int)huge;
    out[1] = (int)(huge * huge - huge * huge);
    out[2] = __builtin_bit_cast(int, huge * huge - huge * huge);
    out[3] = tiny / tiny == 1.0f;
    out[4] = factorial(by_value.c);
    const half2 pair = half2{1, 2} * half2{3, (half)by_value.b};
    const bfloat16x2_t other = bfloat16x2_t{1, 2} + bfloat16x2_t{3, (bfloat16_t)by_value.b};
    out[5] = (int)(pair.x + pair.y) + (int)(float)other.y;
}

__global__ void places(int* out) {
    const bool is_last = blockIdx.x + 1 == gridDim.x && blockIdx.y + 1 == gridDim.y && blockIdx.z + 1 == gridDim.z;
    if (is_last && threadIdx.x == 1 && threadIdx.y == 2 && threadIdx.z == 3)
        *out = gridDim.y * 1000 + blockDim.x * 100 + blockDim.y * 10 + blockDim.z;
}

int main(int count, char**) {
    int* words = make_words();
    pointers<<<1, 1, 4, nullptr>>>(words);
    neighbours<<<1, 128, 0, nullptr>>>((int4*)(words + 8), (Triple*)(words + 5));
    arithmetic<<<1, 1, 0, nullptr>>>(words + 12, 1e30f, 1e-40f, Triple{0, 4, 5});
    places<<<dim3(2, 5, 2), dim3(2, 3, 4), 0, nullptr>>>(words + 18);
    print_words(words, 19);
    // The host gets its own function, and not the library's of the same signature.
    errno = 0;
    std::printf("%d", std::isnan(sqrtf(-count)) && errno == EDOM);
}
)";

constexpr const char* kMixedKernels = R"(
#include "words.h"

struct Scale { int factors[4]; };
__simt_callee__ int elsewhere(__ubuf__ int* word);
__callee__ inline int twice(int n) { return 2 * n; }

template <int Threads>
struct Stage {
    __simt_vf__ static void fill(__ubuf__ int* out, Scale scale, int64_t block);
};

// The bound stands only on the definition, and is more than the default.
template <int Threads>
__simt_vf__ __launch_bounds__(Threads) void Stage<Threads>::fill(__ubuf__ int* out, Scale scale, int64_t block) {
    __ubuf__ int own[10];
    if (threadIdx.x < 4) own[threadIdx.x] = twice(scale.factors[threadIdx.x]) + block;
    asc_syncthreads();
    if (threadIdx.x + 1 == Threads) out[0] = elsewhere(own + 3), out[1] = (uint64_t)own;
}

template <int Words>
__global__ __vector__ void kernel(__gm__ int* out) {
    __ubuf__ int results[Words];
    extern __ubuf__ int rest[];
    asc_vf_call<Stage<2048>::fill>(dim3(2048), results, Scale{{1, 2, 3, Words}}, block_idx);
    set_flag(PIPE_V, PIPE_S, EVENT_ID0);
    wait_flag(PIPE_V, PIPE_S, EVENT_ID0);
    out[0] = results[0], out[1] = results[1], out[2] = (uint64_t)rest;
}

int main() {
    int* words = make_words();
    kernel<8><<<1, 0, nullptr>>>(words);
    kernel<24><<<1, 0, nullptr>>>(words + 3);
    print_words(words, 6);
}
)";

}  // namespace

TEST_CASE("a SIMT kernel has plain pointers, short vectors and the chip's arithmetic") {
    const ScratchFolder folder;
    folder.write("words.h", kWordsHeader);
    folder.write("k.asc", std::string("#include <cerrno>\n#include <cmath>\n") + kWholeKernels);
    folder.write("other.asc", "__aicore__ int elsewhere(const int* anywhere) { return *anywhere; }");
    CHECK(must_succeed(folder, {"cc", "--enable-simt", "k.asc", "other.asc", "-o", "k"}).empty());
    const std::string printed = must_succeed(folder, {"run", "./k"});
    CHECK_THAT(printed, Catch::StartsWith("1 2 3 4 32 9 589824 0 5 6 7 8 2147483647 0 2147483647 0 120 17 5234 1"));
    CHECK_THAT(printed, Catch::Contains("no findings"));
}

TEST_CASE("a SIMT function shares UB with each kernel that starts it") {
    const ScratchFolder folder;
    folder.write("words.h", kWordsHeader);
    folder.write("k.asc", kMixedKernels);
    folder.write("other.asc", "__simt_callee__ int elsewhere(__ubuf__ int* word) { return *word; }");
    CHECK(must_succeed(folder, {"cc", "-O2", "-g", "k.asc", "other.asc", "-o", "k"}).empty());
    const std::string printed = must_succeed(folder, {"run", "./k"});
    CHECK_THAT(printed, Catch::StartsWith("16 32 96 48 96 160 "));
    CHECK_THAT(printed, Catch::Contains("no findings"));
}

TEST_CASE("scalar code has the blockIdx and gridDim of the threads that it starts") {
    const ScratchFolder folder;
    folder.write("words.h", kWordsHeader);
    folder.write("k.asc", R"(
#include "words.h"
__simt_vf__ void note(__gm__ int* out, int index, int rest) { out[2 * blockIdx.x] = index, out[2 * index + 1] = rest; }
__global__ __vector__ void k(__gm__ int* out) {
    const dim3 grid = gridDim;
    asc_vf_call<note>(dim3(1), out, blockIdx.x, grid.x * 1000 + grid.y * 100 + grid.z * 10 + blockIdx.y + blockIdx.z);
}
int main() {
    int* words = make_words();
    k<<<3, nullptr, nullptr>>>(words);
    print_words(words, 6);
}
)");
    CHECK(must_succeed(folder, {"cc", "k.asc", "-o", "k"}).empty());
    const std::string printed = must_succeed(folder, {"run", "./k"});
    CHECK_THAT(printed, Catch::StartsWith("0 3110 1 3110 2 3110 "));
    CHECK_THAT(printed, Catch::Contains("no findings"));
}

TEST_CASE("a kernel binary and --cce-res-usage tell what SIMT kernels need") {
    const ScratchFolder folder;
    folder.write("k.asc", R"(
__global__ __maxnreg__(40) void wide(float* x) {
    float values[20];
#pragma unroll
    for (int at = 0; at < 20; ++at) values[at] = x[at];
#pragma unroll
    for (int at = 0; at < 20; ++at) x[at] = values[19 - at];
}
__global__ void deep(int* x) {
    __ubuf__ int shared[5];
    int values[100];
    for (int at = 0; at < x[0]; ++at) values[at] = shared[at];
    x[1] = values[x[2]];
})");
    const std::string usage =
        must_succeed(folder, {"cc", "--enable-simt", "--cce-res-usage", "-shared", "k.asc", "-o", "k.so"});
    CHECK_THAT(usage, Catch::Matches(R"([\s\S]*k.asc:2: .*'wide' keeps up to 2\d registers .* has 0 bytes[\s\S]*)"));
    CHECK_THAT(usage, Catch::Matches(R"([\s\S]*k.asc:9: .*'deep' keeps up to \d registers .* has 400 bytes[\s\S]*)"));
    const auto kernels = nlohmann::json::parse(must_succeed(folder, {"info", "--json", "k.so"})).at("kernels");
    CHECK(kernels.at(0).at("most_threads") == 512);
    CHECK(kernels.at(1).at("most_threads") == 1024);
    CHECK(kernels.at(1).at("static_ub_bytes") == 20);
}

TEST_CASE("SIMT code in the wrong place, or with impossible limits, is a compile error") {
    const auto [source, flag, message] = GENERATE(table<std::string, std::string, std::string>({
        {"__global__ void k(__gm__ int* x) { x[threadIdx.x] = 0; }", "-O0", "only SIMT code has threads"},
        {"__simt_vf__ void f() {} __global__ void k() { f(); }", "-O0", "a __simt_vf__ function needs threads"},
        {"__global__ __launch_bounds__(2049) void k() {}", "--enable-simt", "__launch_bounds__ takes 1 to 2048"},
        {"__global__ __launch_bounds__(32) __maxnreg__(32) void k() {}", "--enable-simt",
         "a function cannot have both"},
        {"__global__ __cube__ void k() {}", "--enable-simt", "with --enable-simt every kernel is SIMT code"},
    }));
    const ScratchFolder folder;
    folder.write("k.asc", source);
    const CommandResult result = run_davsim(folder, {"cc", "-fsyntax-only", flag, "k.asc"});
    CHECK_THAT(result.err, Catch::Contains("k.asc:1: error: " + message));
    CHECK(result.status == 2);
}
