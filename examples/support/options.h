// The command line of an example.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace example {

// Each option changes a variable, whose value until then is the default.
class Options {
public:
    Options(std::string program, std::string purpose);

    void add_count(const char* name, uint32_t& value, uint32_t most, const char* help);  // from 1 to `most`
    void add_choice(const char* name, std::string& value, std::vector<std::string> choices, const char* help);

    // Ends the program after --help, and refuses anything that it does not understand.
    void parse(int argc, char** argv) const;

    // Prints the rule that was broken, and ends the program with status 2.
    [[noreturn]] void refuse(const std::string& rule) const;

private:
    struct Count {
        const char* name;
        uint32_t* value;
        uint32_t most;
        const char* help;
    };
    struct Choice {
        const char* name;
        std::string* value;
        std::vector<std::string> choices;
        const char* help;
    };

    std::string program_;
    std::string purpose_;
    std::vector<Count> counts_;
    std::vector<Choice> choices_;
};

// A matrix, and the number of blocks that share the work on it.
struct Problem {
    uint32_t rows;
    uint32_t cols;
    uint32_t blocks;

    size_t size() const { return size_t{rows} * cols; }
    std::string describe() const;

    // As --rows, --cols and --blocks.
    void add_to(Options& options, uint32_t most_cols);
};

}  // namespace example
