// The text in which a kernel binary describes its kernels: one JSON record for each, ended by a zero byte, so that the
// linker may join those of several objects. Stored binaries hold it, so members may be added but never changed.
#pragma once

#include <string>
#include <string_view>

#include "tools/binary/kernel_binary.h"

namespace davsim::binary {

inline constexpr std::string_view kManifestSection = ".davsim.kernels";
// Raised only when an older davsim would misread a record.
inline constexpr uint32_t kFormatVersion = 1;

// Without the zero byte.
std::string record_of(const KernelInfo& kernel);

// For people and scripts.
std::string json_of(const KernelBinary& binary);

// A kernel that several objects hold is listed once. Throws BadInput, with a message that names no file.
KernelBinary parse_manifest(std::string_view text);

}  // namespace davsim::binary
