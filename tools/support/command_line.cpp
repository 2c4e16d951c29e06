#include "tools/support/command_line.h"

#include <fmt/core.h>

#include <boost/program_options/parsers.hpp>
#include <iostream>

#include "tools/support/bad_input.h"

namespace davsim::support {

namespace po = boost::program_options;
using Words = std::vector<std::string>;

po::options_description no_options() {
    constexpr unsigned kHelpColumns = 100;
    return {"Options", kHelpColumns};
}

po::typed_value<std::string>* text_value(const char* name) { return po::value<std::string>()->value_name(name); }

po::typed_value<Words>* repeated_value(const char* name) { return po::value<Words>()->value_name(name); }

std::optional<CommandLine> parse_command_line(const Command& command, po::options_description options,
                                              const Words& arguments) {
    options.add_options()("help,h", "show this text");

    // Boost also shows this parser each option's value on its own, to ask whether that is an option. So it leaves a
    // lone word alone, and such a word comes back as positional.
    const auto take_the_rest = [&](Words& words) {
        std::vector<po::option> taken;
        if (words.size() < 2 || words.front().starts_with('-')) return taken;
        if (!command.ends_options || !command.ends_options(words.front())) return taken;
        for (const std::string& word : words) taken.emplace_back("", std::vector{word}).original_tokens = {word};
        words.clear();
        return taken;
    };

    CommandLine line;
    try {
        // Abbreviations would break as soon as another option began the same way.
        const po::parsed_options parsed =
            po::command_line_parser(arguments)
                .options(options)
                .style(po::command_line_style::default_style & ~po::command_line_style::allow_guessing)
                .extra_style_parser(take_the_rest)
                .run();
        po::store(parsed, line.values);
        line.operands = po::collect_unrecognized(parsed.options, po::include_positional);
    } catch (const po::error& error) {
        throw BadInput(fmt::format("{}; see `davsim {} --help`", error.what(), command.name));
    }
    if (!line.has("help")) return line;
    std::cout << command.usage << options << command.notes;
    return std::nullopt;
}

}  // namespace davsim::support
