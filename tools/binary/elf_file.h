// The sections of a 64-bit little-endian ELF file, which may be damaged.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace davsim::binary {

// Every member that fails throws BadInput.
class ElfFile {
public:
    struct Section {
        std::string name;
        uint64_t offset = 0;
        uint64_t bytes = 0;
    };

    // Reads only the file's header.
    explicit ElfFile(const std::filesystem::path& path);

    uint16_t machine() const { return machine_; }
    // Those that have bytes in the file.
    std::vector<Section> sections();
    std::string read(uint64_t offset, uint64_t bytes);

    [[noreturn]] void refuse(const std::string& reason) const;

private:
    template <typename Record>
    Record read_record(uint64_t offset);
    void require_inside(uint64_t offset, uint64_t bytes) const;

    std::filesystem::path path_;
    std::ifstream stream_;
    uint64_t size_ = 0;
    uint16_t machine_ = 0;
};

}  // namespace davsim::binary
