// What the commands say when the host's memory runs out.
#pragma once

#include <string_view>

namespace davsim::support {

inline constexpr std::string_view kWhyKilled = "that is how the system ends a process when memory runs out";

inline constexpr std::string_view kMemoryAdvice =
    "give davsim more memory, use smaller data, or run fewer jobs at once; --no-profile and --checks off need less";

}  // namespace davsim::support
