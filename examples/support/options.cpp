// Parses an example's command line with Boost.Program_options.
#include "options.h"

#include <algorithm>
#include <boost/program_options.hpp>
#include <charconv>
#include <cstdlib>
#include <iostream>
#include <utility>

namespace example {
namespace {

namespace po = boost::program_options;

constexpr int kWrongUsage = 2;
constexpr uint32_t kMostRows = 8192;
constexpr uint32_t kMostBlocks = 1024;

std::string listed(const std::vector<std::string>& words) {
    std::string list = words.front();
    for (size_t i = 1; i < words.size(); ++i) list += (i + 1 < words.size() ? ", " : " or ") + words[i];
    return list;
}

}  // namespace

Options::Options(std::string program, std::string purpose)
    : program_(std::move(program)), purpose_(std::move(purpose)) {}

void Options::add_count(const char* name, uint32_t& value, uint32_t most, const char* help) {
    counts_.push_back({name, &value, most, help});
}

void Options::add_choice(const char* name, std::string& value, std::vector<std::string> choices, const char* help) {
    choices_.push_back({name, &value, std::move(choices), help});
}

void Options::add_counts(const char* name, std::vector<uint32_t>& values, uint32_t most, const char* help) {
    lists_.push_back({name, &values, most, help});
}

void Options::add_file(const char* name, std::string& path, const char* help) { files_.push_back({name, &path, help}); }

void Options::read(const Counts& counts, const std::string& text) const {
    counts.values->clear();
    for (size_t first = 0; first <= text.size();) {
        const size_t end = std::min(text.find(',', first), text.size());
        uint32_t value = 0;  // stays 0 if the number is missing or too large
        const char* const stop = std::from_chars(text.data() + first, text.data() + end, value).ptr;
        if (stop != text.data() + end || value < 1 || value > counts.most) {
            refuse(std::string("--") + counts.name + " must be numbers from 1 to " + std::to_string(counts.most) +
                   " with commas between them, not '" + text + "'");
        }
        counts.values->push_back(value);
        first = end + 1;
    }
}

void Options::parse(int argc, char** argv) const {
    po::options_description known("Options", 120);
    for (const Counts& list : lists_) {
        auto* const value = po::value<std::string>()->value_name("N,...");
        if (!list.values->empty()) value->default_value(joined(*list.values, ","));
        known.add_options()(list.name, value, list.help);
    }
    for (const Count& count : counts_) {
        const std::string help = std::string(count.help) + ", from 1 to " + std::to_string(count.most);
        // Signed, because Boost wraps a negative number into an unsigned one.
        known.add_options()(count.name, po::value<int64_t>()->default_value(*count.value)->value_name("N"),
                            help.c_str());
    }
    for (const Choice& choice : choices_) {
        const std::string help = std::string(choice.help) + ": " + listed(choice.choices);
        known.add_options()(choice.name, po::value<std::string>()->default_value(*choice.value)->value_name("NAME"),
                            help.c_str());
    }
    for (const File& file : files_) {
        known.add_options()(file.name, po::value<std::string>()->value_name("FILE"), file.help);
    }
    known.add_options()("help,h", "show this text");

    po::variables_map given;
    try {
        po::store(po::command_line_parser(argc, argv).options(known).positional({}).run(), given);
    } catch (const po::error& error) {
        refuse(error.what());
    }
    if (given.count("help") != 0) {
        std::cout << "Usage: " << program_ << " [OPTIONS]\n" << purpose_ << "\n\n" << known;
        std::exit(EXIT_SUCCESS);
    }

    for (const Count& count : counts_) {
        const int64_t value = given[count.name].as<int64_t>();
        if (value < 1 || value > count.most) {
            refuse(std::string("--") + count.name + " must be from 1 to " + std::to_string(count.most) + ", not " +
                   std::to_string(value));
        }
        *count.value = static_cast<uint32_t>(value);
    }
    for (const Choice& choice : choices_) {
        *choice.value = given[choice.name].as<std::string>();
        if (std::count(choice.choices.begin(), choice.choices.end(), *choice.value) == 0) {
            refuse(std::string("--") + choice.name + " must be " + listed(choice.choices) + ", not " + *choice.value);
        }
    }
    for (const Counts& list : lists_) {
        if (given.count(list.name) != 0) read(list, given[list.name].as<std::string>());
    }
    for (const File& file : files_) {
        if (given.count(file.name) == 0) continue;
        *file.path = given[file.name].as<std::string>();
        if (file.path->empty()) refuse(std::string("--") + file.name + " needs the name of a file");
    }
}

void Options::refuse(const std::string& rule) const {
    std::cerr << program_ << ": " << rule << " (see --help)\n";
    std::exit(kWrongUsage);
}

std::string joined(const std::vector<uint32_t>& values, const char* separator) {
    std::string text;
    for (const uint32_t value : values) text += (text.empty() ? "" : separator) + std::to_string(value);
    return text;
}

std::string Problem::describe() const {
    return std::to_string(rows) + "x" + std::to_string(cols) + " on " + std::to_string(blocks) +
           (blocks == 1 ? " block" : " blocks");
}

void Problem::add_to(Options& options, uint32_t most_cols) {
    options.add_count("rows", rows, kMostRows, "rows of the matrix");
    options.add_count("cols", cols, most_cols, "columns of the matrix");
    options.add_count("blocks", blocks, kMostBlocks, "blocks of the launch, each on a vector core");
}

}  // namespace example
