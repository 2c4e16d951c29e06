#include "tools/binary/kernel_binary.h"

#include <elf.h>
#include <fmt/core.h>

#include <algorithm>

#include "tools/binary/elf_file.h"
#include "tools/binary/manifest.h"
#include "tools/support/bad_input.h"

namespace davsim::binary {
namespace {

#ifdef __aarch64__
constexpr uint16_t kHostMachine = EM_AARCH64;
#else
constexpr uint16_t kHostMachine = EM_X86_64;
#endif

// The vendor's runtime writes this number in its dumps of AI cores. That bisheng's device binaries have it is inferred.
constexpr uint16_t kAiCoreMachine = 0x1029;

constexpr const char* kUseTheSource =
    "davsim cannot run the card's machine code, which has no public encoding; compile the source with `davsim cc`";

std::string name_of_machine(uint16_t machine) {
    if (machine == EM_X86_64) return "x86-64";
    if (machine == EM_AARCH64) return "AArch64";
    return fmt::format("ELF machine {}", machine);
}

// Where the vendor's tools put device code in a host's file, as the manual of msobjdump lists them.
bool holds_device_code(const ElfFile::Section& section) {
    return section.name == ".aicore_binary" || section.name.starts_with(".ascend.kernel.");
}

std::optional<std::string> vendor_origin(ElfFile& elf) {
    if (elf.machine() == kAiCoreMachine) return fmt::format("it is a device binary from bisheng; {}", kUseTheSource);
    if (std::ranges::any_of(elf.sections(), holds_device_code))
        return fmt::format("it holds device code from bisheng; {}", kUseTheSource);
    return std::nullopt;
}

}  // namespace

KernelBinary read_kernel_binary(const std::filesystem::path& file) {
    ElfFile elf(file);
    if (const std::optional<std::string> reason = vendor_origin(elf)) elf.refuse(*reason);
    if (elf.machine() != kHostMachine) {
        elf.refuse(fmt::format("it was built for {}, and this host is {}; compile its source on this one",
                               name_of_machine(elf.machine()), name_of_machine(kHostMachine)));
    }
    std::string manifest;
    for (const ElfFile::Section& section : elf.sections()) {
        if (section.name == kManifestSection) manifest += elf.read(section.offset, section.bytes);
    }
    KernelBinary binary;
    try {
        binary = parse_manifest(manifest);
    } catch (const BadInput& error) {
        elf.refuse(error.what());
    }
    if (binary.kernels.empty()) {
        elf.refuse(
            "it has no kernels; `davsim cc -shared` records each __global__ function, and a template only if it is "
            "instantiated");
    }
    return binary;
}

std::optional<std::string> why_not_linkable(const std::filesystem::path& file) {
    try {
        ElfFile elf(file);
        return vendor_origin(elf);
    } catch (const BadInput&) {
        return std::nullopt;  // the linker takes more than ELF files, and judges the rest itself
    }
}

std::string signature_of(const KernelInfo& kernel) {
    std::string list;
    for (const Parameter& parameter : kernel.parameters) {
        list += (list.empty() ? "" : ", ") + parameter.type + (parameter.name.empty() ? "" : " ") + parameter.name;
    }
    return fmt::format("{}({})", kernel.name, list);
}

}  // namespace davsim::binary
