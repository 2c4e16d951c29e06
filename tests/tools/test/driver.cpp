// `davsim test` with the current folder as its installation, so that a script can play a `davsim run` that misbehaves.
#include <iostream>

#include "tools/test/test.h"

int main(int argc, char** argv) {
    try {
        return davsim::suite::test(std::filesystem::current_path(), {argv + 1, argv + argc});
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}
