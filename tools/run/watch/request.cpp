#include "tools/run/watch/request.h"

#include <fmt/core.h>

#include <charconv>

#include "runtime/host/choices/text.h"
#include "tools/data/tensor.h"
#include "tools/support/bad_input.h"

namespace davsim::watch {
namespace {

using model::CoreId;

template <typename Number>
std::optional<Number> number_in(std::string_view text) {
    Number number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

class Parser {
public:
    explicit Parser(const std::string& text) { request_.text = text; }

    Request parse() && {
        const std::vector<std::string_view> parts = host::split(request_.text, ',');
        read_place(parts.front());
        std::set<std::string_view> seen;
        for (const std::string_view part : std::span(parts).subspan(1)) {
            const size_t equals = part.find('=');
            if (equals == part.npos) request_.refuse(fmt::format("'{}' is no KEY=VALUE", part));
            key_ = host::trimmed(part.substr(0, equals));
            value_ = host::trimmed(part.substr(equals + 1));
            if (!seen.insert(key_).second) request_.refuse(fmt::format("it has '{}' twice", key_));
            read_setting();
        }
        return std::move(request_);
    }

private:
    void read_place(std::string_view place) {
        const size_t colon = place.rfind(':');
        const std::filesystem::path file = std::filesystem::path(place.substr(0, colon)).lexically_normal();
        const auto line = colon == place.npos ? std::nullopt : number_in<uint32_t>(place.substr(colon + 1));
        if (line.value_or(0) == 0 || !file.has_filename() || file.filename() == "." || file.filename() == "..")
            request_.refuse("it must start with FILE:LINE, such as add.asc:40");
        // Sites have absolute paths, and none of those ends in one that leads upwards.
        request_.watch.file = *file.begin() == ".." ? std::filesystem::absolute(file).lexically_normal() : file;
        request_.watch.line = *line;
    }

    void read_setting() {
        model::Watch& watch = request_.watch;
        if (key_ == "core") {
            read_core();
        } else if (key_ == "block") {
            watch.blocks = {expect(number_in<uint32_t>(value_), "a block's index")};
        } else if (key_ == "launch") {
            watch.launches = {expect(positive<uint32_t>(value_), "a launch's number, from 1")};
        } else if (key_ == "occurrence") {
            read_occurrences();
        } else if (key_ == "type") {
            request_.type = expect(data::type_named(value_), "one of " + data::type_names());
        } else if (key_ == "elements") {
            request_.elements = value_ == "all" ? UINT64_MAX : expect(number_in<uint64_t>(value_), "a count, or all");
        } else if (key_ == "save") {
            request_.folder = expect(value_.empty() ? std::nullopt : std::optional(value_), "a folder");
        } else {
            request_.refuse(fmt::format(
                "it has no setting '{}'; there are core, block, launch, occurrence, type, elements and save", key_));
        }
    }

    // A number is what get_coreid() gives, which counts vector cores and cube cores apart.
    void read_core() {
        model::Watch& watch = request_.watch;
        watch.on_every_core = value_ == "all";
        if (watch.on_every_core) return;
        if (const auto id = number_in<uint16_t>(value_)) {
            watch.cores = {CoreId::vector(*id / model::kVectorsPerCluster, *id % model::kVectorsPerCluster).index(),
                           CoreId::cube(*id).index()};
            return;
        }
        const std::string_view first = value_.substr(0, value_.find('.'));
        const auto cluster = first.starts_with("core") ? number_in<uint16_t>(first.substr(4)) : std::nullopt;
        for (uint32_t place = 0; cluster && place < model::kCoresPerCluster; ++place) {
            const CoreId core = CoreId::at(*cluster * model::kCoresPerCluster + place);
            if (core.name() == value_) watch.cores = {core.index()};
        }
        if (watch.cores.empty()) refuse_value("a name such as core0.veccore1 or core0.cubecore0, a number, or all");
    }

    void read_occurrences() {
        model::Watch& watch = request_.watch;
        const size_t dash = value_.find('-');
        const bool is_all = value_ == "all";
        const auto first = is_all ? 1 : positive<uint64_t>(value_.substr(0, dash));
        const auto last = is_all ? UINT64_MAX : positive<uint64_t>(value_.substr(dash + 1));
        if (!first || !last || *last < *first) refuse_value("a number from 1, a range such as 2-5, or all");
        watch.first = *first;
        watch.last = *last;
    }

    template <typename Number>
    static std::optional<Number> positive(std::string_view text) {
        const auto number = number_in<Number>(text);
        return number == 0 ? std::nullopt : number;
    }

    template <typename Value>
    Value expect(const std::optional<Value>& value, std::string_view expected) const {
        if (!value) refuse_value(expected);
        return *value;
    }

    [[noreturn]] void refuse_value(std::string_view expected) const {
        request_.refuse(fmt::format("{} is '{}'; expected {}", key_, value_, expected));
    }

    Request request_;
    std::string_view key_, value_;
};

}  // namespace

void Request::refuse(std::string_view why) const { throw BadInput(fmt::format("--watch {}: {}", text, why)); }

Request parse_request(const std::string& text) { return Parser(text).parse(); }

}  // namespace davsim::watch
