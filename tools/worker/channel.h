// The socket between the Python package and its worker. A message is a count of parts, their sizes and the parts, with
// numbers of 64 bits. The first part is a JSON object, and the others are data and paths, which JSON cannot hold.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace davsim::worker {

using Json = nlohmann::ordered_json;
using Bytes = std::vector<std::byte>;

struct Request {
    Json header;
    std::vector<Bytes> parts;

    std::string_view text(size_t part) const {
        return {reinterpret_cast<const char*>(parts.at(part).data()), parts.at(part).size()};
    }
};

class Channel {
public:
    explicit Channel(int socket) : socket_(socket) {}

    // Empty once the other end has closed.
    std::optional<Request> receive() const;
    void reply(const Json& header, const std::vector<std::span<const std::byte>>& parts = {}) const;

private:
    int socket_;
};

}  // namespace davsim::worker
