// Files that hold the bytes of an array and nothing else. An empty path stands for a file that nobody asked for.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace example {

struct FileError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct RawFile {
    std::string path;
    const std::vector<uint8_t>* bytes;
};

// The file must have exactly `size` bytes. `contents` says in the error what needs that many.
std::vector<uint8_t> read_raw(const std::string& path, size_t size, const std::string& contents);

// Finds a wrong path before the work is done, and creates nothing.
void require_writable(const std::string& path);

// No file is replaced until all are written in full.
void write_raw(const std::vector<RawFile>& files);

// Whether writing one would replace the other.
bool same_file(const std::string& a, const std::string& b);

}  // namespace example
