// Gives equal values one number, so that they are quick to compare and to look up.
#pragma once

#include <cstdint>
#include <deque>
#include <string_view>
#include <type_traits>
#include <unordered_map>

namespace davsim::model {

template <typename Value>
class Interned {
    static_assert(std::has_unique_object_representations_v<Value>);

public:
    // The number of the value that is all zeros.
    static constexpr uint32_t kZeros = 0;

    Interned() { number_of(Value{}); }
    Interned(const Interned&) = delete;
    Interned& operator=(const Interned&) = delete;
    ~Interned() = default;

    uint32_t number_of(const Value& value) {
        if (!values_.empty() && bytes_of(value) == bytes_of(values_[latest_])) return latest_;
        if (const auto found = numbers_.find(bytes_of(value)); found != numbers_.end()) return latest_ = found->second;
        latest_ = values_.size();
        numbers_.emplace(bytes_of(values_.emplace_back(value)), latest_);
        return latest_;
    }

    // It stays where it is.
    const Value& operator[](uint32_t number) const { return values_[number]; }
    size_t size() const { return values_.size(); }

private:
    static std::string_view bytes_of(const Value& value) {
        return {reinterpret_cast<const char*>(&value), sizeof value};
    }

    std::deque<Value> values_;
    std::unordered_map<std::string_view, uint32_t> numbers_;
    uint32_t latest_ = kZeros;
};

}  // namespace davsim::model
