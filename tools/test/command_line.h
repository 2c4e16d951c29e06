// A command's options, and the paths among them.
#pragma once

#include <boost/program_options.hpp>
#include <optional>
#include <string>
#include <vector>

#include "tools/bad_input.h"

namespace davsim::suite {

struct CommandLine {
    CommandLine(const std::string& command, const boost::program_options::options_description& described,
                const std::vector<std::string>& arguments) {
        namespace po = boost::program_options;
        try {
            const po::parsed_options parsed =
                po::command_line_parser(arguments)
                    .options(described)
                    .style(po::command_line_style::default_style & ~po::command_line_style::allow_guessing)
                    .run();
            po::store(parsed, values);
            paths = po::collect_unrecognized(parsed.options, po::include_positional);
        } catch (const po::error& error) {
            throw BadInput(std::string(error.what()) + "; see `davsim " + command + " --help`");
        }
    }

    std::optional<std::string> text(const char* name) const {
        return values.contains(name) ? std::optional(values[name].as<std::string>()) : std::nullopt;
    }

    boost::program_options::variables_map values;
    std::vector<std::string> paths;
};

}  // namespace davsim::suite
