// Host code that needs what GCC 10's C++ library lacks, and what glibc 2.31 keeps outside libc.
#include <acl/acl.h>

#include <array>
#include <charconv>
#include <exception>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <thread>

int main() {
    std::array<char, 8> text{};
    std::to_chars(text.data(), text.data() + text.size(), 1.5);
    const auto error = std::make_shared<std::exception_ptr>();
    std::thread([&] { *error = std::make_exception_ptr(std::runtime_error(text.data())); }).join();
    try {
        std::rethrow_exception(*error);
    } catch (const std::runtime_error& caught) {
        std::cout << "caught " << caught.what() << '\n';
    }
    return aclrtSetDevice(0);
}
