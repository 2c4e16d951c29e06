// Ascend C's copy of part of the standard library, and the shapes and coordinates that are made of its tuples.
#pragma once

#include <ascendc/types.h>

#include <tuple>
#include <type_traits>
#include <utility>

namespace AscendC {
namespace Std {

using std::forward_as_tuple, std::get, std::make_tuple, std::tie, std::tuple;
using std::tuple_element, std::tuple_size, std::tuple_size_v;

using std::declval, std::forward, std::index_sequence, std::make_index_sequence, std::move;

using std::bool_constant, std::false_type, std::integral_constant, std::true_type;
using std::conditional, std::conditional_t, std::enable_if, std::enable_if_t;
using std::is_base_of, std::is_base_of_v, std::is_convertible, std::is_convertible_v, std::is_same, std::is_same_v;
using std::is_const, std::is_const_v, std::is_integral, std::is_integral_v, std::is_pointer, std::is_pointer_v;
using std::remove_const, std::remove_const_t, std::remove_cv, std::remove_cv_t;
using std::remove_pointer, std::remove_pointer_t, std::remove_reference, std::remove_reference_t;

using ::max, ::min;

template <size_t Value>
using Int = integral_constant<size_t, Value>;

template <typename T, typename... Choices>
inline constexpr bool is_one_of_v = SupportType<T, Choices...>();

}  // namespace Std

template <typename... Extents>
using Shape = Std::tuple<Extents...>;
template <typename... Steps>
using Stride = Std::tuple<Steps...>;
template <typename... Indices>
using Coord = Std::tuple<Indices...>;

template <typename... Extents>
__aicore__ constexpr Shape<Extents...> MakeShape(const Extents&... extents) {
    return {extents...};
}

template <typename... Steps>
__aicore__ constexpr Stride<Steps...> MakeStride(const Steps&... steps) {
    return {steps...};
}

template <typename... Indices>
__aicore__ constexpr Coord<Indices...> MakeCoord(const Indices&... indices) {
    return {indices...};
}

}  // namespace AscendC
