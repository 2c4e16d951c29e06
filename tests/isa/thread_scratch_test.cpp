#include "isa/base/thread_scratch.h"

#include <catch2/catch.hpp>
#include <thread>
#include <vector>

namespace davsim::isa::test {
namespace {

TEST_CASE("a thread's scratch is kept between uses, and is there again once its thread_local objects are gone") {
    struct Numbers : std::vector<int> {};
    struct Last {
        ~Last() { found = thread_scratch<Numbers>().size(); }
        size_t& found;
    };
    size_t kept = 0, found = 1;
    std::thread([&] {
        thread_local const Last last{found};
        thread_scratch<Numbers>().resize(5);
        kept = thread_scratch<Numbers>().size();
    }).join();
    CHECK(kept == 5);
    CHECK(found == 0);
}

}  // namespace
}  // namespace davsim::isa::test
