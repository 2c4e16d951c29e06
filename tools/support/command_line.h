// Parses the options of any davsim command, so that all take and refuse them alike.
#pragma once

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/variables_map.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace davsim::support {

struct Command {
    std::string_view name;
    std::string_view usage, notes;  // --help prints them above and below the options
    // If it holds for a word that is no option, all later words are operands too, whatever they look like.
    bool (*ends_options)(const std::string& word) = nullptr;
};

struct CommandLine {
    boost::program_options::variables_map values;
    std::vector<std::string> operands;

    bool has(const char* name) const { return values.contains(name); }

    std::optional<std::string> text(const char* name) const {
        return has(name) ? std::optional(values[name].as<std::string>()) : std::nullopt;
    }

    // Of an option that may be repeated.
    std::vector<std::string> texts(const char* name) const {
        return has(name) ? values[name].as<std::vector<std::string>>() : std::vector<std::string>();
    }
};

// An empty list, to which a command adds all of its options but --help.
boost::program_options::options_description no_options();

// What an option takes, with the name that --help gives it.
boost::program_options::typed_value<std::string>* text_value(const char* name);
boost::program_options::typed_value<std::vector<std::string>>* repeated_value(const char* name);

// Empty after answering --help. Throws BadInput for wrong usage.
std::optional<CommandLine> parse_command_line(const Command& command,
                                              boost::program_options::options_description options,
                                              const std::vector<std::string>& arguments);

}  // namespace davsim::support
