#include "runtime/host/tiling/calls/answer.h"

namespace davsim::tiling::calls {

void require(bool holds, const std::string& rule) {
    if (!holds) throw Refusal(rule);
}

void require_space(uint64_t given, uint64_t needed) {
    require(given >= needed, "the call needs " + std::to_string(needed) + " bytes of temporary space, and is given " +
                                 std::to_string(given));
}

void require_type_size(uint32_t bytes, std::initializer_list<uint32_t> allowed) {
    require(std::ranges::count(allowed, bytes) != 0,
            "the call takes no elements of " + std::to_string(bytes) + " bytes");
}

uint32_t size_of(ge::DataType type) {
    const int bytes = ge::GetSizeByDataType(type);
    require(bytes >= 1 && bytes <= 8, "the call takes no elements of ge::DataType " + std::to_string(type));
    return bytes;
}

uint64_t count_of(const ge::Shape& shape) {
    uint64_t count = 1;
    for (const int64_t length : shape.GetDims()) {
        require(length >= 0, "the shape has an axis of length " + std::to_string(length));
        require(length <= UINT32_MAX && count * length <= UINT32_MAX, "the shape has 2^32 elements or more");
        count *= length;
    }
    return count;
}

std::vector<uint32_t> axes_of(const ge::Shape& shape, size_t rank, const char* names) {
    require(shape.GetDimNum() == rank,
            std::string("the shape must be {") + names + "}, and has " + std::to_string(shape.GetDimNum()) + " axes");
    require(count_of(shape) != 0, "the shape has no elements");
    const std::vector<int64_t> lengths = shape.GetDims();
    return {lengths.begin(), lengths.end()};
}

}  // namespace davsim::tiling::calls
