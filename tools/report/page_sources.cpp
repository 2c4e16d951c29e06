#include "tools/report/page_sources.h"

#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include "runtime/host/choices/text.h"
#include "tools/report/page_room.h"

namespace davsim::report {
namespace {

constexpr size_t kMostBytesRead = 16 << 20, kMostLineBytes = 400, kContextLines = 3;

using LinesByFile = std::map<std::string, std::set<size_t>>;

void collect(const Json& json, LinesByFile& files) {
    if (json.is_object() && json.value("line", 0) > 0 && !json.value("library", false)) {
        files[json.at("file")].insert(json.at("line").get<size_t>());
    }
    for (const Json& part : json) {
        if (part.is_structured()) collect(part, files);
    }
}

Json source_of(const std::string& file, const std::set<size_t>& named, size_t bytes) {
    Json source = {{"file", file}, {"lines", Json::array()}};
    // A source may have come from a pipe, and to read that would block.
    std::error_code ignored;
    std::ifstream stream;
    if (std::filesystem::is_regular_file(file, ignored)) stream.open(file, std::ios::binary);
    if (!stream.is_open()) {
        source["note"] = "This file could not be read when the report was written.";
        return source;
    }
    const size_t size = std::filesystem::file_size(file, ignored);
    std::string text(std::min(size, kMostBytesRead), '\0');
    stream.read(text.data(), std::ssize(text));
    text.resize(stream.gcount());

    Json all = Json::array(), near = Json::array(), cut = Json::array();
    std::istringstream lines{std::string(host::without_byte_order_mark(text))};
    size_t number = 0, used = 0;
    for (std::string line; std::getline(lines, line);) {
        if (line.ends_with('\r')) line.pop_back();
        const Json entry = {++number, clipped(line, kMostLineBytes)};
        const auto next = named.lower_bound(number - std::min(number, kContextLines));
        if (next != named.end() && *next <= number + kContextLines) near.push_back(entry);
        if (used > bytes) continue;
        used += script_text(entry).size() + 1;
        all.push_back(entry);
    }
    if (used <= bytes && size <= kMostBytesRead) {
        source["lines"] = std::move(all);
        if (number < *named.rbegin()) source["note"] = "This file has become shorter since it was compiled.";
        return source;
    }
    fit(near, bytes, "lines", cut);
    source["lines"] = std::move(near);
    source["note"] = cut.empty() && size <= kMostBytesRead
                         ? "This file is cut to the lines around those that the report names."
                         : "This file is cut to the first of the lines that the report names.";
    return source;
}

}  // namespace

Json sources_of(const Json& data, size_t bytes, Json& left_out) {
    LinesByFile files;
    collect(data, files);
    Json sources = Json::array();
    size_t room = bytes - bytes / 10;  // the rest is for names and notes
    for (const auto& [file, named] : files) {
        sources.push_back(source_of(file, named, room / (files.size() - sources.size())));
        room -= std::min(room, script_text(sources.back()["lines"]).size());
    }
    fit(sources, bytes, "source files", left_out);
    return sources;
}

}  // namespace davsim::report
