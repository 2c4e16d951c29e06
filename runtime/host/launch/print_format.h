// The device's printf, which knows its values' types. So a format that does not fit them still gives the same text on
// every run, and never reads what was not passed.
#pragma once

#include <fmt/format.h>

#include <bit>
#include <cstdarg>
#include <cstdio>
#include <optional>
#include <string>
#include <string_view>

#include "davsim/calls.h"
#include "isa/formats/convert.h"
#include "isa/formats/types.h"

namespace davsim::host {

// Below this, a pointer is null or an offset into one of the chip's memories.
inline bool is_host_address(uint64_t address) { return address >= uint64_t{1} << 20; }

// Takes the arguments of davsim_print.
class PrintFormatter {
public:
    PrintFormatter(const char* format, const uint8_t* types, std::va_list& values)
        : rest_(format), types_(types), values_(values) {}

    std::string text() && {
        std::string text;
        while (!rest_.empty()) {
            if (rest_.starts_with("%%")) {
                text += take(2).front();
            } else {
                text += rest_.front() == '%' ? next_conversion() : std::string(take(rest_.find('%')));
            }
        }
        return text;
    }

private:
    // A card keeps each value in a word of 64 bits, and a float as its 32. The conversion says how to read that.
    struct Value {
        uint64_t word;
        bool is_wide = false;
        bool is_pointer = false;
        std::optional<double> real = std::nullopt;
    };

    template <typename T>
    static std::string formatted(const std::string& conversion, T value) {
        std::string text(std::max(0, std::snprintf(nullptr, 0, conversion.c_str(), value)), '\0');
        std::snprintf(text.data(), text.size() + 1, conversion.c_str(), value);
        return text;
    }

    static std::string integer(const std::string& options, std::string_view length, char letter, const Value& value) {
        if (length.starts_with('h') || (length.empty() && !value.is_wide))
            return formatted(fmt::format("{}{}{}", options, length, letter), static_cast<int>(value.word));
        return formatted(options + "ll" + letter, static_cast<long long>(value.word));
    }

    std::string_view take(size_t count) {
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    std::string_view take_any_of(std::string_view letters) { return take(rest_.find_first_not_of(letters)); }

    std::optional<Value> next_value() {
        using isa::Type;
        if (*types_ == static_cast<uint8_t>(Type::None)) return std::nullopt;
        const uint8_t code = *types_++;
        if (code == isa::kPrintedPointer)
            return Value{reinterpret_cast<uintptr_t>(va_arg(values_, const char*)), true, true};
        const auto type = static_cast<Type>(code);
        if (!isa::is_float(type))
            return Value{static_cast<uint64_t>(va_arg(values_, long long)), isa::bits_of(type) == 64};
        const uint32_t bits = isa::bits_of(type);
        const double real = bits > 8 ? va_arg(values_, double)
                                     : isa::decode(type, va_arg(values_, long long) & ((uint32_t{1} << bits) - 1));
        return Value{.word = std::bit_cast<uint32_t>(static_cast<float>(real)), .real = real};
    }

    // A width or a precision.
    std::string next_number() {
        if (!rest_.starts_with('*')) return std::string(take_any_of("0123456789"));
        take(1);
        return fmt::to_string(static_cast<int>(next_value().value_or(Value{0}).word));
    }

    std::string next_conversion() {
        const std::string_view start = rest_;
        std::string options(take(1));
        options += take_any_of("-+ #0");
        options += next_number();
        if (rest_.starts_with('.')) {
            take(1);
            if (const std::string precision = next_number(); !precision.starts_with('-')) options += "." + precision;
        }
        const std::string_view length = take_any_of("hljztL").substr(0, 2);
        const char letter = rest_.empty() ? ' ' : take(1).front();
        std::string written(start.substr(0, start.size() - rest_.size()));
        const auto is_one_of = [&](std::string_view letters) { return letters.find(letter) != std::string_view::npos; };
        if (!is_one_of("diuoxXcspfFeEgGaA")) return written;

        const std::optional<Value> value = next_value();
        if (!value) return fmt::format("<{}: no value>", written);
        if (is_one_of("diuoxX")) return integer(options, length, letter, *value);
        if (letter == 'c') return formatted(options + letter, static_cast<int>(value->word));
        if (letter == 'p') return formatted(options + 's', fmt::format("{:#x}", value->word).c_str());
        if (letter != 's') {
            return formatted(options + letter,
                             value->real.value_or(std::bit_cast<float>(static_cast<uint32_t>(value->word))));
        }
        if (!value->is_pointer || !is_host_address(value->word)) return fmt::format("<{}: not a string>", written);
        return formatted(options + letter, reinterpret_cast<const char*>(value->word));
    }

    std::string_view rest_;
    const uint8_t* types_;
    std::va_list& values_;
};

}  // namespace davsim::host
