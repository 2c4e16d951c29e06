// The source rewriter: what it changes, what it leaves alone, and that no line moves.
#include "tools/cc/rewriter.h"

#include <catch2/catch.hpp>

using davsim::cc::rewrite_source;

namespace {

std::string without_spaces(std::string text) {
    std::erase(text, ' ');
    return text;
}

std::string rewritten(const std::string& text) { return without_spaces(rewrite_source(text)); }

const std::string kLaunch = "::davsim::configure_launch(__FILE__,__LINE__,1,0,s)?void():";

}  // namespace

TEST_CASE("[aicore] becomes a word of the same length") {
    CHECK(rewrite_source("#define AICORE [aicore]\ninline [aicore] void f();") ==
          "#define AICORE __aicore\ninline __aicore void f();");
    CHECK(rewrite_source("inline[aicore]void f();") == "inline __aicore void f();");
    CHECK(rewritten("[aicore, host] int f();") == "__bothintf();");
}

TEST_CASE("a core's own variables keep a mark that the compiler can read") {
    const std::string attribute = GENERATE("block_local", "workgroup_local");
    CHECK(rewritten("[[" + attribute + "]] int x;") == R"([[clang::annotate("davsim.block_local")]]intx;)");
}

TEST_CASE("a launch takes in the whole of its kernel's name") {
    const std::string before = GENERATE("", "if (a < b) ", "return ", "x; ", "else ", "case 1: ", "#define GO(k) ");
    const std::string kernel = GENERATE("k", "::k", "a::b::k", "k<A<B<C>>>", "k<(1 > 2), N>", "A<int>::template k<1>",
                                        "table[i][j]", "(*pointer)", "object->member", "NAME(x)", "run_##k");
    CHECK(rewritten(before + kernel + "<<<1, 0, s>>>(x);") == without_spaces(before + kLaunch + kernel + "(x);"));
}

TEST_CASE("an argument that is cast to a table of pointers points to GM") {
    CHECK(rewritten("k<<<1, 0, s>>>((T**)a, f(0, (T**)b), static_cast<a::T**>(c), (__gm__ T**)d, (T*)e);") ==
          kLaunch + "k((__gm__T**)a,f(0,(T**)b),static_cast<__gm__a::T**>(c),(__gm__T**)d,(T*)e);");
}

TEST_CASE("the lines of a launch stay where they were") {
    CHECK(rewritten("k<<<1, // blocks\n0,\ns>>>(x);") == kLaunch + "k//blocks\n\n(x);");
    CHECK(rewritten("#define GO k \\\r\n<<<1, \\\r\n0, s>>>(x)\r\n") == "#defineGO" + kLaunch + "k\\\r\n\\\r\n(x)\r\n");
}

TEST_CASE("text that only looks like an extension is left alone") {
    const std::string text =
        GENERATE(R"(const char* s = "k<<<1>>>(x) [aicore]";)", "// k<<<1>>>(x) [aicore]\n", "/* [aicore] */",
                 R"t(auto s = R"(k<<<1>>>(x))";)t", "friend std::ostream& operator<<<T>(std::ostream&, A<B<C<T>>>);",
                 "<<<<<<< HEAD\n", "k<<<1, (0;", "__ubuf__ float* rows[4];", R"(asm volatile("" ::: "memory");)",
                 "\xEF\xBB\xBFint x = 1'000; // \xE4\xB8\xAD", "#if 0\ndon't\n#endif\n", "");
    CHECK(rewrite_source(text) == text);
}

TEST_CASE("on-chip arrays become static, and device assembly becomes calls") {
    CHECK(rewritten("{ __ubuf__ unsigned int a[8]; }") == "{staticDAVSIM_IN_UB__ubuf__unsignedinta[8];}");
    CHECK(rewritten("{ __biasbuf__ float a[8]; }") == "{static__biasbuf__floata[8];}");
    CHECK(rewritten(R"(asm volatile("MOVEMASK MASK[1], %0\n" ::"l"(m + 1));)") == "::davsim::asm_move_mask_high(m+1);");
    CHECK(rewritten(R"(asm("MOV %0, SYS_CNT" : "=l"(t));)") == "::davsim::asm_read_counter(t);");
    CHECK(rewritten(R"(asm("MOV %0, PC" : "+l"(t));)") == "::davsim::asm_read_pc(t);");
    CHECK_THAT(rewritten(R"(asm("ODD %0" : "+l"(t));)"), Catch::StartsWith("davsim_unsupported("));
}

TEST_CASE("a variable in UB is told from a pointer, however it is declared") {
    const auto marks = [](const std::string& text) {
        return rewritten(text).find("DAVSIM_IN_UB") != std::string::npos;
    };
    const auto gains_static = [](const std::string& text) {
        return rewritten(text).find("staticD") != std::string::npos;
    };
    for (const char* text :
         {"{ __ubuf__ int flag; }", "{ __align__(64) volatile __ubuf__ ns::Pair<int, (N > 2)> a[2][3]; }",
          "{\n#if A\n__ubuf__ T a[2];\n#endif\n}", "#define TILE(n) \\\n __ubuf__ float a[n]"}) {
        CAPTURE(text);
        CHECK(gains_static(text));
    }
    CHECK(rewritten("#define SHARED __ubuf__") == "#defineSHARED__attribute__((address_space(6)))");
    CHECK(marks("{ extern __ubuf__ char rest[]; }"));
    CHECK(!gains_static("{ extern __ubuf__ char rest[]; }"));
    for (const char* text :
         {"{ __ubuf__ int* p; }", "void f(int n,\n#if A\n__ubuf__ T a[]);", "typedef __ubuf__ T Row[4];",
          "#define UB_FLOAT __ubuf__ float\nint a[2];", "{ __ubuf__ T& r = *p; }"}) {
        CAPTURE(text);
        CHECK(!marks(text));
    }
}

TEST_CASE("the vendor's SIMT library gets overloads of its own, and davsim's built-ins") {
    CHECK(
        rewritten("#define __SIMT_DEVICE_FUNCTIONS_DECL__ __aicore__\nstatic __callee__ int max(int, int);\nint n;") ==
        "#define__SIMT_DEVICE_FUNCTIONS_DECL__DAVSIM_SIMT_FUNCTION\n\nintn;");
    CHECK(rewritten("\nstatic __callee__ int own(int);") == "\nstatic__callee__intown(int);");
}
