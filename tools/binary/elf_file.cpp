#include "tools/binary/elf_file.h"

#include <elf.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "tools/support/bad_input.h"

namespace davsim::binary {
namespace {

constexpr uint64_t kMostBytesToRead = 64 << 20;
// Only the start of a section's name is ever compared.
constexpr size_t kLongestName = 64;

}  // namespace

template <typename Record>
Record ElfFile::read_record(uint64_t offset) {
    Record record;
    std::memcpy(&record, read(offset, sizeof record).data(), sizeof record);
    return record;
}

ElfFile::ElfFile(const std::filesystem::path& path) : path_(path) {
    std::error_code error;
    if (!is_regular_file(path, error)) refuse(error ? error.message() : "it is not a regular file");
    size_ = file_size(path, error);
    stream_.open(path, std::ios::binary);
    if (error || !stream_) refuse(std::strerror(errno));
    if (size_ == 0) refuse("the file is empty");

    const std::string start = read(0, std::min<uint64_t>(size_, SELFMAG));
    if (!std::string_view(ELFMAG).starts_with(start))
        refuse("it is not an ELF file; `davsim cc -shared` makes a kernel binary");
    const auto header = read_record<Elf64_Ehdr>(0);
    if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_ident[EI_DATA] != ELFDATA2LSB)
        refuse("it was built for another host, a 32-bit or big-endian one; compile its source on this one");
    machine_ = header.e_machine;
}

std::vector<ElfFile::Section> ElfFile::sections() {
    const auto header = read_record<Elf64_Ehdr>(0);
    if (header.e_shoff == 0) refuse("its table of sections was removed, so its kernels cannot be found");
    // Numbers that are too large for the header are in the first entry.
    const auto first = read_record<Elf64_Shdr>(header.e_shoff);
    const uint64_t count = header.e_shnum != 0 ? header.e_shnum : first.sh_size;
    const uint64_t names_index = header.e_shstrndx != SHN_XINDEX ? header.e_shstrndx : first.sh_link;
    if (header.e_shentsize != sizeof first || names_index >= count || count > kMostBytesToRead / sizeof first)
        refuse("its table of sections is damaged");

    const std::string table = read(header.e_shoff, count * sizeof first);
    std::vector<Elf64_Shdr> entries(count);
    std::memcpy(entries.data(), table.data(), table.size());
    const std::string names = read(entries[names_index].sh_offset, entries[names_index].sh_size);

    std::vector<Section> found;
    for (const Elf64_Shdr& entry : entries) {
        if (entry.sh_type == SHT_NULL || entry.sh_type == SHT_NOBITS) continue;
        require_inside(entry.sh_offset, entry.sh_size);
        if (entry.sh_name >= names.size()) refuse("its table of sections is damaged");
        const std::string name = names.substr(entry.sh_name, kLongestName);
        found.push_back({name.substr(0, name.find('\0')), entry.sh_offset, entry.sh_size});
    }
    return found;
}

std::string ElfFile::read(uint64_t offset, uint64_t bytes) {
    require_inside(offset, bytes);
    if (bytes > kMostBytesToRead)
        refuse(fmt::format("one of its tables has {} bytes, and the limit is {} MiB", bytes, kMostBytesToRead >> 20));
    std::string data(bytes, '\0');
    stream_.seekg(static_cast<std::streamoff>(offset));
    if (!stream_.read(data.data(), static_cast<std::streamsize>(bytes))) refuse("reading it failed");
    return data;
}

void ElfFile::require_inside(uint64_t offset, uint64_t bytes) const {
    if (offset <= size_ && bytes <= size_ - offset) return;
    refuse(fmt::format("the file is truncated: it has {} bytes, but needs {} at offset {}", size_, bytes, offset));
}

void ElfFile::refuse(const std::string& reason) const { throw BadInput(fmt::format("{}: {}", path_.string(), reason)); }

}  // namespace davsim::binary
