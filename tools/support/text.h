// Makes names, counts and output fit to show.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace davsim::support {

// Valid UTF-8 that XML allows and that cannot steer a terminal. Other bytes become text such as \x1b.
std::string printable(std::string_view bytes);

// The same, with line breaks and tabs spelled out too.
std::string printable_line(std::string_view bytes);

// Such as "1 kernel" and "2 kernels".
std::string counted(uint64_t count, std::string_view noun, std::string_view plural_ending = "s");

}  // namespace davsim::support
