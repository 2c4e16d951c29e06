// The journal has a timeline's lists as strings of numbers, each followed by a space. As arrays, every JSON object
// around them would copy them, number by number, whenever it grew.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace davsim::host {

inline void pack(std::string& text, std::initializer_list<uint64_t> numbers) {
    for (const uint64_t number : numbers) {
        const fmt::format_int digits(number);
        text.append(digits.data(), digits.size()) += ' ';
    }
}

inline std::vector<uint64_t> unpacked(std::string_view text) {
    std::vector<uint64_t> numbers;
    uint64_t number = 0;
    for (const char letter : text) {
        if (letter == ' ') numbers.push_back(number);
        number = letter == ' ' ? 0 : 10 * number + (letter - '0');
    }
    return numbers;
}

}  // namespace davsim::host
