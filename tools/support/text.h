// Makes names and output safe to show.
#pragma once

#include <string>
#include <string_view>

namespace davsim::support {

// Valid UTF-8 that XML allows and that cannot steer a terminal. Other bytes become text such as \x1b.
std::string printable(std::string_view bytes);

// The same, with line breaks and tabs spelled out too.
std::string printable_line(std::string_view bytes);

}  // namespace davsim::support
