// For files of millions of short pieces. A std::ostream, or a format string, spends longer on each than copying it
// takes.
#pragma once

#include <fmt/format.h>

#include <concepts>
#include <ostream>
#include <string>
#include <utility>

namespace davsim::report {

class TextStream {
public:
    explicit TextStream(std::ostream& out) : out_(out) {}
    TextStream(const TextStream&) = delete;
    TextStream& operator=(const TextStream&) = delete;
    ~TextStream() { flush(); }

    TextStream& operator<<(std::string_view text) {
        if (text.size() > buffer_.size() - used_) flush();
        if (text.size() > buffer_.size()) {
            out_ << text;
        } else {
            used_ += text.copy(&buffer_[used_], text.size());
        }
        return *this;
    }
    TextStream& operator<<(char letter) { return *this << std::string_view(&letter, 1); }
    TextStream& operator<<(std::unsigned_integral auto number) {
        const fmt::format_int digits(number);
        return *this << std::string_view(digits.data(), digits.size());
    }

private:
    void flush() { out_ << std::string_view(buffer_.data(), std::exchange(used_, 0)); }

    std::ostream& out_;
    std::string buffer_ = std::string(size_t{1} << 17, '\0');
    size_t used_ = 0;
};

}  // namespace davsim::report
