// The attributes of one call.
#pragma once

#include <deque>
#include <string_view>
#include <vector>

#include "runtime/host/operator/plan/definition.h"
#include "runtime/host/operator/plan/progress.h"

namespace davsim::op {

std::string_view attribute_type_name(AttributeType type);
// An infinity or a NaN is text.
Json json_of(const AttributeValue& value);

class Attributes {
public:
    // Checks those that are given, by name, and takes the others' defaults.
    Attributes(const Definition& definition, const Json& given);
    Attributes(const Attributes&) = delete;
    Attributes& operator=(const Attributes&) = delete;

    // It points into this object.
    gert::RuntimeAttrs view() const { return gert::RuntimeAttrs(addresses_); }
    const Json& by_name() const { return by_name_; }

private:
    struct Stored {
        AttributeValue value;
        std::vector<char> flags = {};
        std::vector<gert::ContinuousVector> lists = {};
        gert::ContinuousVectorVector list_of_lists = {nullptr, 0};
    };

    static const void* address_of(Stored& stored);

    std::deque<Stored> stored_;
    std::vector<const void*> addresses_;
    Json by_name_ = Json::object();
};

}  // namespace davsim::op
