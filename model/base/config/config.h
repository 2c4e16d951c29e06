// A chip's figures, read from TOML files and --set options.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace davsim::model {

// Bad input. The message names the file and line or the option, and what was expected.
struct ConfigError : std::runtime_error {
    ConfigError(std::string where, std::string what)
        : std::runtime_error(where.empty() ? what : where + ": " + what),
          origin(std::move(where)),
          problem(std::move(what)) {}

    std::string origin;  // as a figure's; empty if no line or option is at fault
    std::string problem;
};

class Config {
public:
    static constexpr std::string_view kDefaultName = "ascend950pr";

    struct Figure {
        std::variant<bool, int64_t, double, std::string> value;
        std::string unit;
        std::string basis;   // documented, measured, fitted or guessed; "chosen" for a setting that is no chip's fact
        std::string origin;  // "FILE:LINE", or the option that set it
        std::string source;  // where the value was published or how it was found; may be empty
    };

    // `name_or_file` is a bundled config in `bundled`, or a path. Each override reads KEY=VALUE.
    static Config load(const std::filesystem::path& bundled, const std::string& name_or_file,
                       const std::vector<std::string>& overrides = {});

    // Whether `load` takes this for a bundled config's name, and not for a path.
    static bool is_bundled(const std::filesystem::path& bundled, const std::string& name);

    // The origin of a figure that this override has set.
    static std::string origin_of_override(const std::string& option) { return "--set " + option; }

    // Keys are dotted, such as "gm_to_ub.latency". Each throws ConfigError if the figure is absent or out of range.
    int64_t integer(std::string_view key, int64_t least, int64_t most) const;
    double number(std::string_view key, double least, double most) const;
    bool flag(std::string_view key) const;
    const std::string& choice(std::string_view key, const std::vector<std::string_view>& allowed) const;

    const std::string& name() const { return name_; }
    const std::map<std::string, Figure, std::less<>>& figures() const { return figures_; }

private:
    std::string name_;
    std::map<std::string, Figure, std::less<>> figures_;
};

}  // namespace davsim::model
