// The reader, on files that are made here: stored formats, foreign files and damaged ones.
#include <elf.h>

#include <catch2/catch.hpp>
#include <random>

#include "tests/support/command.h"
#include "tools/binary/kernel_binary.h"
#include "tools/support/bad_input.h"

using namespace davsim::binary;
using namespace davsim::test;
using Catch::Contains;

namespace {

#ifdef __aarch64__
constexpr uint16_t kHost = EM_AARCH64, kOtherHost = EM_X86_64;
#else
constexpr uint16_t kHost = EM_X86_64, kOtherHost = EM_AARCH64;
#endif

// Stored binaries hold such text, so it must never be edited to make a test pass.
constexpr const char* kVersion1 = R"({"version":1,"name":"scale<half>","cubes":1,"vectors":2,
    "launcher":"davsim_launcher_scale","file":"/src/scale.asc","line":12,"added_later":true,"parameters":[
    {"name":"x","type":"__gm__ half*","kind":"pointer","number":"f16","offset":0,"bytes":8},
    {"name":"t","type":"Tiling","kind":"struct","offset":0,"bytes":12,"members":[
        {"name":"last","type":"bool","kind":"bool","offset":0,"bytes":1},
        {"name":"shape","type":"uint32_t[2]","kind":"array","offset":4,"bytes":8,"members":[
            {"name":"","type":"uint32_t","kind":"number","number":"u32","offset":0,"bytes":4}]}]}]})";

std::string bytes_of(const auto& record) { return {reinterpret_cast<const char*>(&record), sizeof record}; }

std::string elf_with(const std::string& text, const std::string& section = ".davsim.kernels",
                     uint16_t machine = kHost) {
    const std::string names = '\0' + section + '\0';
    Elf64_Shdr table[3]{};
    table[1].sh_type = SHT_STRTAB;
    table[1].sh_offset = sizeof(Elf64_Ehdr);
    table[1].sh_size = names.size();
    table[2].sh_name = 1;
    table[2].sh_type = SHT_PROGBITS;
    table[2].sh_offset = table[1].sh_offset + names.size();
    table[2].sh_size = text.size();
    Elf64_Ehdr header{};
    std::ranges::copy(std::string_view(ELFMAG "\2\1\1"), header.e_ident);
    header.e_type = ET_DYN;
    header.e_machine = machine;
    header.e_shoff = table[2].sh_offset + text.size();
    header.e_shentsize = sizeof(Elf64_Shdr);
    header.e_shnum = 3;
    header.e_shstrndx = 1;
    return bytes_of(header) + names + text + bytes_of(table);
}

std::string changed(const std::string& from, const std::string& to) {
    std::string text = kVersion1;
    return text.replace(text.find(from), from.size(), to);
}

}  // namespace

TEST_CASE("format version 1 stays readable") {
    const ScratchFolder folder;
    const KernelBinary binary =
        read_kernel_binary(folder.write("k.so", elf_with(kVersion1 + std::string(3, '\0') + kVersion1)));
    CHECK(binary.format_version == 1);
    REQUIRE(binary.kernels.size() == 1);
    const KernelInfo& kernel = binary.kernels[0];
    CHECK(signature_of(kernel) == "scale<half>(__gm__ half* x, Tiling t)");
    CHECK(std::tuple(kernel.cubes, kernel.vectors, kernel.line) == std::tuple(1U, 2U, 12U));
    CHECK(kernel.launcher == "davsim_launcher_scale");
    CHECK(kernel.file == "/src/scale.asc");
    CHECK(kernel.parameters[0].kind == Parameter::Kind::Pointer);
    CHECK(kernel.parameters[0].number == davsim::isa::Type::F16);
    const Parameter& shape = kernel.parameters[1].members.at(1);
    CHECK(shape.kind == Parameter::Kind::Array);
    CHECK(shape.offset == 4);
    CHECK(shape.bytes == 8);
    CHECK(shape.members.at(0).number == davsim::isa::Type::U32);
}

TEST_CASE("a file that cannot be used is refused with the reason") {
    const auto [bytes, reason] = GENERATE(table<std::string, std::string>({
        {"", "the file is empty"},
        {"__global__ void k() {}", "not an ELF file"},
        {elf_with(R"({"version":2})"), "format version 2"},
        {elf_with(kVersion1, ".davsim.kernels", kOtherHost), "and this host is"},
        {elf_with("code", ".text", 0x1029), "a device binary from bisheng"},
        {elf_with("code", ".aicore_binary", kOtherHost), "device code from bisheng"},
        {elf_with("code", ".ascend.kernel.ascend950.add"), "device code from bisheng"},
        {elf_with("code", ".text"), "it has no kernels"},
        {elf_with(changed(R"("offset":4)", R"("offset":5)")), "outside its struct"},
        {elf_with(changed(R"("cubes":1)", R"("cubes":-1)")), "'cubes' is not a count"},
        {elf_with(std::string(100'000, '[') + std::string(100'000, ']')), "damaged"},
    }));
    const ScratchFolder folder;
    CHECK_THROWS_WITH(read_kernel_binary(folder.write("k.so", bytes)), Contains("k.so: ") && Contains(reason));
}

TEST_CASE("davsim cc refuses an object from bisheng") {
    const ScratchFolder folder;
    folder.write("k.o", elf_with("code", ".aicore_binary"));
    const CommandResult result = run_command({davsim_command(), "cc", "-shared", "k.o", "-o", "k.so"}, folder);
    CHECK(result.status == 2);
    CHECK_THAT(result.err, Contains("k.o: it holds device code from bisheng"));
}

TEST_CASE("a file that is cut anywhere is called truncated") {
    const ScratchFolder folder;
    const std::filesystem::path file = folder.write("k.so", elf_with(kVersion1));
    for (uint64_t size = file_size(file) - 1; size > 0; --size) {
        resize_file(file, size);
        REQUIRE_THROWS_WITH(read_kernel_binary(file), Contains("truncated"));
    }
}

TEST_CASE("flipped bits give a result or BadInput") {
    const ScratchFolder folder;
    std::mt19937 random(1);
    int read = 0, refused = 0;
    for (int round = 0; round < 3000; ++round) {
        std::string bytes = elf_with(kVersion1);
        for (int flips = 1 + round % 3; flips > 0; --flips) {
            char& byte = bytes[random() % bytes.size()];
            byte = static_cast<char>(byte ^ 1 << random() % 8);
        }
        try {
            const KernelBinary binary = read_kernel_binary(folder.write("k.so", bytes));
            REQUIRE(binary.kernels.size() == 1);
            ++read;
        } catch (const davsim::BadInput&) {
            ++refused;
        }
    }
    CHECK(read > 100);
    CHECK(refused > 100);
}
