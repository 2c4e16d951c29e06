#include "tools/worker/channel.h"

#include <sys/socket.h>

#include <cerrno>
#include <cstdio>

namespace davsim::worker {
namespace {

bool receive_all(int socket, std::span<std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t count = recv(socket, bytes.data(), bytes.size(), MSG_WAITALL);
        if (count < 0 && errno == EINTR) continue;
        if (count <= 0) return false;
        bytes = bytes.subspan(count);
    }
    return true;
}

// If nobody listens any more, the next receive() says so.
void send_all(int socket, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t count = send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) return;
        bytes = bytes.subspan(count);
    }
}

}  // namespace

std::optional<Request> Channel::receive() const {
    uint64_t count = 0;
    if (!receive_all(socket_, std::as_writable_bytes(std::span(&count, 1)))) return std::nullopt;
    std::vector<uint64_t> sizes(count);
    if (!receive_all(socket_, std::as_writable_bytes(std::span(sizes)))) return std::nullopt;
    Request request;
    for (const uint64_t size : sizes) {
        if (!receive_all(socket_, request.parts.emplace_back(size))) return std::nullopt;
    }
    request.header = Json::parse(request.text(0));
    request.parts.erase(request.parts.begin());
    return request;
}

void Channel::reply(const Json& header, const std::vector<std::span<const std::byte>>& parts) const {
    std::fflush(nullptr);  // what a kernel has printed must be there first
    const std::string text = header.dump(-1, ' ', false, Json::error_handler_t::replace);
    std::vector<uint64_t> numbers = {parts.size() + 1, text.size()};
    for (const std::span<const std::byte> part : parts) numbers.push_back(part.size());
    send_all(socket_, std::as_bytes(std::span(numbers)));
    send_all(socket_, std::as_bytes(std::span(text)));
    for (const std::span<const std::byte> part : parts) send_all(socket_, part);
}

}  // namespace davsim::worker
