// Runs pump.asc as a case, through the `davsim` command.
#pragma once

#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "tests/support/command.h"

namespace davsim::test {

using Words = std::vector<std::string>;

struct Pump : ScratchFolder {
    CommandResult davsim(Words words) const {
        words.insert(words.begin(), davsim_command());
        return run_command(words, *this);
    }

    // Writes c.toml. Only 512 bytes give the right result.
    void write_case(size_t blocks, const std::string& rounds, const std::string& bytes = "512",
                    const std::string& top = "") const {
        write("x.bin", std::string(512, 'a'));
        write("y.bin", std::string(blocks * 1024, 'a'));
        write("c.toml", fmt::format("kernel = '{}'\nblocks = {}\n{}\n[[arg]]\ninput = 'x.bin'\n[[arg]]\n"
                                    "expect = 'y.bin'\n[[arg]]\nvalue = {}\n[[arg]]\nvalue = {}\n",
                                    PUMP_KERNEL, blocks, top, rounds, bytes));
    }

    CommandResult run(const std::string& folder, size_t blocks, int rounds, Words options = {}) const {
        write_case(blocks, std::to_string(rounds));
        options.insert(options.begin(), {"run", "c.toml", "--report", folder});
        CommandResult result = davsim(options);
        INFO(result.err);
        REQUIRE(result.status == 0);
        return result;
    }

    nlohmann::json report(const std::string& folder) const {
        return nlohmann::json::parse(read(folder + "/report.json"));
    }
    uint64_t cycles(const std::string& folder) const { return report(folder)["launches"][0]["cycles"]; }
    bool has(const std::string& name) const { return std::filesystem::exists(path() / name); }
};

}  // namespace davsim::test
