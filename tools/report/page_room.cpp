#include "tools/report/page_room.h"

#include <fmt/core.h>

namespace davsim::report {

std::string script_text(const Json& json) {
    const std::string plain = json.dump(-1, ' ', false, Json::error_handler_t::replace);
    std::string text;
    size_t done = 0;
    for (size_t next = plain.find('<'); next != plain.npos; next = plain.find('<', done = next + 1))
        text.append(plain, done, next - done) += "\\u003c";
    text.append(plain, done);
    return text;
}

std::string clipped(std::string text, size_t bytes) {
    if (text.size() <= bytes) return text;
    while (bytes > 0 && (text[bytes] & 0xC0) == 0x80) --bytes;  // not in the middle of a character
    return text.substr(0, bytes) + "…";
}

void fit(Json& list, size_t bytes, std::string_view what, Json& left_out) {
    size_t used = 0;
    for (auto item = list.begin(); item != list.end(); ++item) {
        used += script_text(*item).size() + 1;
        if (used <= bytes) continue;
        left_out.push_back(fmt::format("This page has room for {} of {} {}.", item - list.begin(), list.size(), what));
        list.erase(item, list.end());
        return;
    }
}

}  // namespace davsim::report
