// Precompiled headers: a compilation that takes one gives the object and the messages of one that does not.
#include <fmt/core.h>
#include <sys/stat.h>

#include <catch2/catch.hpp>
#include <future>
#include <map>

#include "tests/support/command.h"

namespace davsim::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* kStoreValue = "__global__ __vector__ void k(__gm__ int* y) { y[0] = value(); }\n";

class Preambles : public ScratchFolder {
public:
    struct Outcome {
        int status;
        std::string messages, object, dependencies;
    };

    Preambles() {
        write("system/library.h", "#pragma once\ninline int value() { return 1; }\n");
        write("k.asc", std::string("#include <library.h>\n") + kStoreValue);
    }

    std::vector<std::string> command(const std::string& setting) const {
        std::vector<std::string> words = {"env", "DAVSIM_CACHE=cache", "DAVSIM_PRECOMPILE=all", "DAVSIM_ASCEND_C="};
        words.insert(words.end(), {setting, davsim_command(), "cc", "-isystem", "system", "-c", "k.asc"});
        words.insert(words.end(), flags.begin(), flags.end());
        return words;
    }

    Outcome compile(const std::string& setting = "DAVSIM_CACHE_SIZE=") const {
        for (const char* output : {"k.o", "k.d"}) write(output, "");
        std::vector<std::string> words = command(setting);
        words.emplace_back("-MD");
        const CommandResult result = run_command(words, *this);
        return {result.status, result.err, result.status == 0 ? read("k.o") : "",
                result.status == 0 ? read("k.d") : ""};
    }

    // A preamble that is written again is another file.
    std::map<fs::path, std::pair<ino_t, fs::file_time_type>> stored() const {
        std::map<fs::path, std::pair<ino_t, fs::file_time_type>> files;
        std::error_code absent;
        for (const fs::path& file : fs::directory_iterator(path() / "cache", absent)) {
            struct stat status{};
            if (file.extension() == ".preamble" && stat(file.c_str(), &status) == 0)
                files[file] = {status.st_ino, fs::last_write_time(file)};
        }
        return files;
    }

    Outcome agrees(const std::string& setting = "DAVSIM_CACHE_SIZE=") const {
        const Outcome whole = compile("DAVSIM_PRECOMPILE=off");
        Outcome quick = compile(setting);
        CHECK(quick.status == whole.status);
        CHECK(quick.messages == whole.messages);
        CHECK(quick.dependencies == whole.dependencies);
        CHECK((quick.object == whole.object));
        return quick;
    }

    void fill() const {
        const Outcome outcome = compile();
        INFO(outcome.messages);
        REQUIRE(outcome.status == 0);
        REQUIRE(!stored().empty());
    }

    Outcome keeps() const {
        const auto before = stored();
        Outcome outcome = agrees();
        CHECK((stored() == before));
        return outcome;
    }

    Outcome renews() const {
        const auto before = stored();
        Outcome outcome = agrees();
        CHECK((stored() != before));
        return outcome;
    }

    std::vector<std::string> flags;
};

TEST_CASE_METHOD(Preambles, "a preamble outlasts edits after the includes, and its headers are then not parsed") {
    fill();
    write("k.asc",
          "#include <library.h>\n#define N 3\n__global__ __vector__ void k(__gm__ int* y) { *y = N * value(); }");
    write("system/library.h", read("system/library.h"));  // only its time changes
    CHECK_THAT(keeps().dependencies, Catch::Contains("system/library.h"));

    // Clang's statistics tell of a precompiled header. They are a flag, and so get a preamble of their own.
    flags = {"-Xclang", "-print-stats", "--list-inputs=inputs"};
    CHECK_THAT(compile().messages, !Catch::Contains("AST File Statistics"));
    CHECK_THAT(compile().messages, Catch::Contains("AST File Statistics"));
    CHECK_THAT(read("inputs"), Catch::Contains("fsystem/library.h") && !Catch::Contains("preamble"));
}

TEST_CASE_METHOD(Preambles, "whatever changes what the headers mean makes a new preamble") {
    // It must count beside the prelude, or the preamble could end before it.
    write("system/library.h", std::string(1 << 20, ' ') + R"(#include "step.h"
#if __has_include(<extra.h>)
#define MORE 10
#endif
#ifndef MORE
#define MORE 0
#endif
inline int value() { return STEP + MORE; })");
    write("far/step.h", "#define STEP 1\n");
    fs::create_directory(path() / "near");
    flags = {"-Inear", "-Ifar"};
    fill();

    const fs::file_time_type time = fs::last_write_time(path() / "far/step.h");
    fs::last_write_time(write("far/step.h", "#define STEP 2\n"), time);
    renews();
    write("near/step.h", "#define STEP 3\n");
    renews();
    flags = {"-Ifar", "-Inear"};
    renews();
    write("k.asc", "#define MORE 5\n" + read("k.asc"));
    renews();
    write("near/extra.h", "");
    renews();
    fs::remove(path() / "far/step.h");
    fs::remove(path() / "near/step.h");
    CHECK_THAT(agrees().messages, Catch::Contains("'step.h' file not found"));
}

TEST_CASE_METHOD(Preambles, "a preamble may end within the user's headers, whose conditions and guards go on") {
    write("k.asc", "#include \"outer.h\"\n#include \"outer.h\"\n#include \"./inner.h\"\n");
    write("outer.h", "#pragma once\n#if 0\n#else\n#include \"inner.h\"\nint outer;\n#endif\n");
    const auto inner = [&](const char* code) {
        write("inner.h",
              fmt::format("#ifndef INNER\n#define INNER\n#include <library.h>\n{}{}\n#endif\n", kStoreValue, code));
    };
    flags = {"-g", "-Wall"};
    write("system/library.h", "namespace n { inline int value() { return 1; } }\nusing namespace n;\n");
    inner("");
    fill();
    inner("const char* place = __FILE__; int depth = __INCLUDE_LEVEL__ + __LINE__; void f() { int unused; }");
    CHECK_THAT(keeps().messages, Catch::Contains("In file included from ./outer.h:4"));
    inner("int wrong = valu();");
    CHECK_THAT(keeps().messages, Catch::Contains("did you mean 'value'"));
}

TEST_CASE_METHOD(Preambles, "a header that has been edited once stays out of the next preamble") {
    write("k.asc", "#include <library.h>\n#include <mine.h>\n");
    write("include/mine.h", kStoreValue);
    flags = {"-Iinclude"};
    fill();
    write("include/mine.h", read("include/mine.h") + "int one;\n");
    renews();
    write("include/mine.h", read("include/mine.h") + "int two;\n");
    keeps();
}

TEST_CASE_METHOD(Preambles, "variables are initialised in order, and each core and the host have a preamble") {
    write("system/library.h", R"(int next();
namespace outer { namespace inner { int first = next(); } static int second = inner::first + 1; }
int third = next();
#ifdef __DAV_CUBE__
inline int value() { return 1; }
#else
inline int value() { return 2; }
#endif
)");
    write("sides.h", "#ifdef __NPU_ARCH__\nconstexpr int kSide = 1;\n#else\nconstexpr int kSide = 2;\n#endif\n");
    write("k.asc", R"(#include "sides.h"
#include <library.h>
__global__ __mix__(1, 2) void k(__gm__ int* y) { y[0] = value(); }
int fourth = outer::second + kSide;
)");
    fill();
    CHECK(stored().size() == 3);
    keeps();
}

TEST_CASE_METHOD(Preambles, "later declarations count for the templates that a library uses, and for twins") {
    write("system/library.h", R"(namespace n {
struct Tag {};
template <class T> int pick(T) { return 1; }
template <class T> struct Trait { static constexpr int kValue = 10; };
template <class T> int later(T);
template <class T> int all(T tag) { return pick(tag) + Trait<T*>::kValue + later(tag); }
}
inline int value() { return n::all(n::Tag()); }
int twin(int);
)");
    const std::string source = "#include <library.h>\ntemplate <class T> int n::later(T) { return 100; }\n";
    write("k.asc", source + kStoreValue);
    fill();
    const char* later = GENERATE("namespace n { inline int pick(Tag) { return 2; } }\n",
                                 "template <class T> struct n::Trait<T*> { static constexpr int kValue = 20; };\n",
                                 "template <> inline int n::pick(Tag) { return 3; }\n",
                                 "__aicore__ int twin(int) { return 1; }\nint host() { return twin(0); }\n");
    write("k.asc", source + later + kStoreValue);
    CHECK(agrees().status == 0);
    CHECK(keeps().status == 0);
}

TEST_CASE_METHOD(Preambles, "there is no preamble where it would lose something") {
    const auto [before, after] = GENERATE(table<std::string, std::string>({
        {"#warning early\n", ""},
        {"#define A 1\n#pragma push_macro(\"A\")\n#undef A\n", "#pragma pop_macro(\"A\")\nint a = A;\n"},
        {"const char* stamp = __TIMESTAMP__;\n", ""},
        {"extern \"C\"\n", "void f() {}\n"},
    }));
    write("system/library.h", "");
    write("k.asc", before + "#include <library.h>\n" + after);
    REQUIRE(compile().status == 0);
    fs::last_write_time(path() / "k.asc", fs::last_write_time(path() / "k.asc") - std::chrono::hours(1));
    agrees();
}

TEST_CASE_METHOD(Preambles, "a cache that is damaged, shared, too small or no folder does no harm") {
    std::vector<std::future<CommandResult>> runs;
    for (const char* output : {"a.o", "b.o"}) {
        std::vector<std::string> words = command("DAVSIM_CACHE_SIZE=");
        words.insert(words.end(), {"-MD", "-o", output});
        runs.push_back(std::async(std::launch::async, [=, this] { return run_command(words, *this); }));
    }
    for (std::future<CommandResult>& run : runs) CHECK(run.get().status == 0);
    CHECK(std::distance(fs::directory_iterator(path() / "cache"), {}) == 1);
    CHECK((read("a.o") == read("b.o")));

    const fs::path entry = stored().begin()->first;
    std::string bytes = read(entry);
    bytes[bytes.size() / 2] ^= 1;
    write(entry, bytes);
    renews();
    fs::resize_file(entry, 5);
    renews();

    fs::remove_all(path() / "cache");
    CHECK(compile("DAVSIM_CACHE_SIZE=1M").status == 0);
    CHECK(compile("DAVSIM_PRECOMPILE=").status == 0);  // these headers are not large
    CHECK(stored().empty());
    CHECK(agrees("DAVSIM_CACHE=k.asc/cache").status == 0);
    CHECK_THAT(compile("DAVSIM_PRECOMPILE=no").messages, Catch::Contains("expected large, all or off"));
}

}  // namespace
}  // namespace davsim::test
