#include "tools/run/element_name.h"

#include <fmt/core.h>

#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>

#include "tools/support/bad_input.h"

namespace davsim::run {

ElementName ElementName::parse(const std::string& text) {
    const auto refuse = [&] {
        return BadInput(fmt::format("--trace is '{}'; expected an argument's element, such as 'y[3,17]'", text));
    };
    const size_t open = text.rfind('['), close = text.find_last_not_of(' ');
    if (open == text.npos || text[close] != ']') throw refuse();
    ElementName name{text, boost::algorithm::trim_copy(text.substr(0, open)), {}};
    const std::string list = boost::algorithm::trim_copy(text.substr(open + 1, close - open - 1));
    std::vector<std::string> numbers;
    if (!list.empty()) boost::algorithm::split(numbers, list, [](char letter) { return letter == ','; });
    for (std::string& number : numbers) {
        boost::algorithm::trim(number);
        const char* end = number.data() + number.size();
        const auto [stop, error] = std::from_chars(number.data(), end, name.index.emplace_back());
        if (error != std::errc() || stop != end) throw refuse();
    }
    return name;
}

}  // namespace davsim::run
