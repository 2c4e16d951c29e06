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
    // Counts with commas between them. An empty `values` is no default.
    void add_counts(const char* name, std::vector<uint32_t>& values, uint32_t most, const char* help);
    void add_file(const char* name, std::string& path, const char* help);  // `path` stays empty if none is given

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
    struct Counts {
        const char* name;
        std::vector<uint32_t>* values;
        uint32_t most;
        const char* help;
    };
    struct File {
        const char* name;
        std::string* path;
        const char* help;
    };

    void read(const Counts& counts, const std::string& text) const;

    std::string program_;
    std::string purpose_;
    std::vector<Count> counts_;
    std::vector<Choice> choices_;
    std::vector<Counts> lists_;
    std::vector<File> files_;
};

std::string joined(const std::vector<uint32_t>& values, const char* separator);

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
