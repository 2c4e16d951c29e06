// A queue in one ring of memory. Unlike std::deque, it allocates nothing once it has reached its depth.
#pragma once

#include <boost/circular_buffer.hpp>
#include <utility>

namespace davsim::model {

template <typename T>
class Fifo : private boost::circular_buffer<T> {
    using Ring = boost::circular_buffer<T>;

public:
    using Ring::begin, Ring::end, Ring::front, Ring::pop_front, Ring::empty, Ring::size, Ring::clear;

    void push_back(T value) {
        if (Ring::full()) Ring::set_capacity(2 * Ring::capacity() + 1);
        Ring::push_back(std::move(value));
    }
};

}  // namespace davsim::model
