#include "tools/case/region.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "isa/formats/types.h"
#include "tools/case/numbers.h"
#include "tools/data/files.h"
#include "tools/support/bad_input.h"
#include "tools/support/file_names.h"

namespace davsim::cases {
namespace {

using data::Tensor;
using isa::Type;
using Kind = Node::Kind;

uint64_t count_of(const data::Shape& shape) {
    return std::accumulate(shape.begin(), shape.end(), uint64_t{1}, std::multiplies<>());
}

// Adds the case's line to what the readers of data throw.
template <typename Work>
auto at_line(const Node& place, const Work& work) {
    try {
        return work();
    } catch (const BadInput& error) {
        place.refuse(error.what());
    }
}

// Contents that pass for no element of `expected` under any sensible tolerance: floats of the other sign and the
// inverse size, and integers half their range away.
Tensor unlike(Tensor expected) {
    const bool has_sign = isa::is_float(expected.type) && expected.type != Type::E8M0;
    const std::byte half_range = expected.type == Type::S4 ? std::byte{0x88} : std::byte{0x80};
    for (std::byte& byte : expected.bytes) byte ^= has_sign ? std::byte{0xFF} : half_range;
    return expected;
}

class Loader {
public:
    Loader(const Node& table, Type pointee, uint64_t room)
        : table_(table), buffer_(read_buffer(table)), pointee_(pointee), room_(room), shape_(buffer_.shape) {
        if (buffer_.dtype) type_ = type_at(*buffer_.dtype, buffer_.dtype->string());
        if (!buffer_.workspace) return;
        type_ = Type::U8;
        shape_ = data::Shape{*buffer_.workspace};
    }

    Region load() {
        Region region;
        // Files come first, since they may tell the rest their type and shape.
        std::optional<Tensor> input = read(buffer_.input);
        region.expected = read(buffer_.expect);
        if (const std::optional<Tensor>& known = input ? input : region.expected) {
            type_ = known->type;
            shape_ = known->shape;
        }
        if (!input) input = listed(buffer_.input);
        if (!region.expected) region.expected = listed(buffer_.expect);
        if (!input) input = made();
        if (!region.expected && buffer_.expect) region.expected = filled(buffer_.expect->items[0]);

        if (region.expected && region.expected->bytes.empty() && !buffer_.shape)
            buffer_.expect->refuse("'expect' is empty, so nothing would be compared; if that is meant, give a 'shape'");
        if (input && region.expected && input->bytes.size() != region.expected->bytes.size()) {
            buffer_.expect->refuse(fmt::format("'expect' has {} bytes, and must have the {} of the input",
                                               region.expected->bytes.size(), input->bytes.size()));
        }
        region.role = input ? Role::Written : Role::Unwritten;
        if (input) {
            region.start = std::move(*input);
        } else if (region.expected) {
            region.start = unlike(*region.expected);
        } else if (buffer_.save) {
            region.start = {type(), shape(), std::vector(size(), std::byte{0xFF})};
        } else {
            region.role = Role::Workspace;
        }
        region.bytes = region.role == Role::Workspace ? size() : region.start.bytes.size();
        require_room(table_, region.bytes, room_);
        region.tolerance = buffer_.tolerance;
        region.allowance = buffer_.allowance;
        const bool input_has_size = buffer_.input && buffer_.input->kind != Kind::Table;
        if (buffer_.expect && !buffer_.shape && !input_has_size) region.sized_by = *buffer_.expect;
        if (buffer_.save) region.save = *buffer_.save;
        return region;
    }

private:
    // GM_ADDR points at bytes, which says nothing of what they hold.
    bool is_untyped() const { return pointee_ == Type::None || pointee_ == Type::U8; }

    Type type() const {
        if (type_) return *type_;
        if (is_untyped()) table_.refuse("the argument needs a 'dtype', since the kernel's pointer does not tell it");
        return pointee_;
    }

    const data::Shape& shape() const {
        if (!shape_) table_.refuse("the argument needs a 'shape'");
        return *shape_;
    }

    uint64_t size() const {
        const Type element = type();
        const data::Shape& extents = shape();
        const uint64_t bytes = at_line(table_, [&] { return data::bytes_of(element, extents); });
        require_room(table_, bytes, room_);
        return bytes;
    }

    // Codes of narrow floats are often kept as integers, which is good enough until a tolerance needs their values.
    bool suits_pointer(Type given) const {
        if (buffer_.dtype || is_untyped() || given == pointee_) return true;
        if (!buffer_.tolerance.is_exact() || buffer_.allowance) return false;
        const uint32_t bytes = isa::bytes_of(given);
        return bytes == isa::bytes_of(pointee_) && (isa::is_integer(given) || isa::is_integer(pointee_)) &&
               (bytes <= 2 || isa::is_integer(given) == isa::is_integer(pointee_));
    }

    std::optional<Tensor> read(const Node* name) const {
        if (!name || name->kind != Kind::String) return std::nullopt;
        const std::filesystem::path file = name->path();
        const data::Layout layout{support::has_extension(file, ".npy") ? type_ : type(), shape_, pointee_};
        // Spares reading what cannot fit. A file may take a byte for each 4-bit element, and has a header.
        constexpr uint64_t kHeaderBytes = 1 << 20;
        std::error_code error;
        const uint64_t bytes = std::filesystem::file_size(file, error);
        if (!error && bytes / 2 > room_ + kHeaderBytes) require_room(*name, bytes, room_);

        Tensor tensor = at_line(*name, [&] { return data::read_tensor(file, layout); });
        if (suits_pointer(tensor.type)) return tensor;
        name->refuse(fmt::format("'{}' holds {}, and the kernel takes {}; if that is meant, give a 'dtype'",
                                 name->letters, data::name_of(tensor.type), data::name_of(pointee_)));
    }

    std::optional<Tensor> listed(const Node* list) {
        if (!list || list->kind != Kind::List) return std::nullopt;
        Tensor tensor = tensor_of(*list, type());
        if (!shape_) shape_ = tensor.shape;
        if (size() != tensor.bytes.size() || count_of(shape()) != count_of(tensor.shape)) {
            list->refuse(fmt::format("'{}' has {} numbers, and the shape [{}] needs {}", list->key,
                                     count_of(tensor.shape), fmt::join(shape(), ", "), count_of(shape())));
        }
        tensor.shape = shape();
        return tensor;
    }

    Tensor filled(const Node& values) const {
        Tensor pattern = tensor_of(values, type());
        Tensor tensor{type(), shape(), std::vector<std::byte>(size())};
        const uint64_t period = count_of(pattern.shape);
        if (period == 0 || count_of(shape()) % period != 0) {
            values.refuse(fmt::format("'fill' has {} numbers, which do not repeat evenly over {} elements", period,
                                      count_of(shape())));
        }
        if (isa::is_nibble(type()) && period % 2 != 0) {  // twice over, to end on a byte
            Node twice;
            twice.kind = Kind::List;
            twice.items = {values, values};
            pattern = tensor_of(twice, type());
        }
        // Each copy doubles what is there.
        size_t done = std::min(pattern.bytes.size(), tensor.bytes.size());
        std::copy_n(pattern.bytes.data(), done, tensor.bytes.data());
        for (; done < tensor.bytes.size(); done *= 2)
            std::copy_n(tensor.bytes.data(), std::min(done, tensor.bytes.size() - done), &tensor.bytes[done]);
        return tensor;
    }

    std::optional<Tensor> made() const {
        if (buffer_.fill) return filled(*buffer_.fill);
        if (buffer_.input) return filled(buffer_.input->items[0]);
        if (!buffer_.random) return std::nullopt;
        size();
        return at_line(*table_.find("random"),
                       [this, &values = *buffer_.random] { return data::random_tensor(type(), shape(), values); });
    }

    const Node& table_;
    Buffer buffer_;
    Type pointee_;
    uint64_t room_;
    std::optional<Type> type_;
    std::optional<data::Shape> shape_;
};

}  // namespace

Region load_buffer(const Node& table, Type pointee, uint64_t room) { return Loader(table, pointee, room).load(); }

void require_room(const Node& place, uint64_t bytes, uint64_t room) {
    if (bytes > room) {
        place.refuse(fmt::format("the buffer has {} bytes, and the config's GM has only {} left", bytes, room));
    }
    if (bytes > data::kMostFileBytes) {
        place.refuse(fmt::format("the buffer has {} bytes; one has at most {}", bytes, data::kMostFileBytes));
    }
}

}  // namespace davsim::cases
