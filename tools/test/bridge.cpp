// davsim-suite: lends the parts of `davsim test` to the pytest plugin. It answers one request in JSON on standard
// input.
#include <fmt/core.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "runtime/host/choices/check_names.h"
#include "runtime/host/choices/protocol.h"
#include "tools/run/report_folder.h"
#include "tools/run/run.h"
#include "tools/support/bad_input.h"
#include "tools/support/text.h"
#include "tools/test/cycle_gate.h"
#include "tools/test/runs.h"

namespace davsim::suite {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

class Bridge {
public:
    explicit Bridge(json request) : request_(std::move(request)) {}

    json answer() const {
        const std::string task = request_.at("task");
        if (task == "check") return check();
        if (task == "find") return find();
        if (task == "run") return run_variant();
        if (task == "judge") return gate().regression_of(request_.at("test"));
        if (task == "conclude") return gate().conclude(request_.at("tests"));
        if (task == "clear") return clear_folder();
        if (task == "report") return write_report();
        if (task == "result") return write_result();
        throw BadInput(fmt::format("there is no task '{}', so the plugin is of another version", task));
    }

private:
    std::optional<std::string> text(const char* key) const {
        return request_.value(key, json()).is_null() ? std::nullopt : std::optional<std::string>(request_[key]);
    }

    std::vector<std::string> texts(const char* key) const { return request_.value(key, std::vector<std::string>()); }

    CycleGate gate() const {
        const BaselineOptions options =
            baseline_options(text("baseline"), text("record"), text("fail_above"), "--davsim-");
        return {options, chip_of(installation_, text("config"), texts("set"), options), texts("names")};
    }

    run::Options run_options() const {
        run::Options options;
        options.config = text("config").value_or(std::string(model::Config::kDefaultName));
        options.overrides = texts("set");
        options.checks = host::parse_checks(text("checks").value_or("all"), "--davsim-checks");
        return options;
    }

    // A runtime inside pytest would end the process for a bad choice, with its message captured.
    json check() const {
        const run::Options options = run_options();
        run::checked_config(installation_, options);
        gate();
        const bool is_name = model::Config::is_bundled(host::bundled_configs(installation_), options.config);
        return {{"config", is_name ? options.config : fs::absolute(options.config).string()}};
    }

    json find() const {
        const fs::path file = *text("file");
        json found = json::array();
        if (!request_.at("is_named").get<bool>() && !is_found_as_case(fs::directory_entry(file))) return found;
        for (const Test& test : tests_in(file))
            found.push_back({{"variant", test.variant}, {"name", test.variant_name}, {"problem", test.problem}});
        return found;
    }

    json run_variant() const {
        const Test test{*text("file"), request_.at("variant"), "", "", 1};
        const RunOptions options{{1, request_.at("timeout")}, std::nullopt, std::nullopt, {}, texts("options")};
        Outcome outcome = outcome_before_running(test);
        const int signal = support::run_jobs({job_for(test, installation_, options, text("folder").value_or(""))},
                                             options.limits, [&](size_t /*index*/, const support::JobResult& result) {
                                                 record_result(result, options.limits, outcome);
                                             });
        if (signal != 0) outcome.reason = fmt::format("interrupted by signal {}", signal);
        const diff::TestResult result = result_of(outcome);
        return {{"passed", result.passed},
                {"has_verdict", outcome.kind != Outcome::Kind::Error},
                {"reason", outcome.reason},
                {"output", support::printable(outcome.output)},
                {"cycles", result.cycles ? json(*result.cycles) : json()}};
    }

    json clear_folder() const {
        run::prepare_variant_folders(*text("folder"), request_.at("subfolders"));
        return {};
    }

    json write_report() const {
        run::Options options = run_options();
        options.report_folder = text("folder");
        options.profiles = true;
        options.command = texts("command");
        run::report_on(options, run::checked_config(installation_, options), *text("journal"), {});
        return {};
    }

    json write_result() const {
        diff::write_test_result(*text("folder"), request_.at("test"));
        return {};
    }

    fs::path installation_ = host::installation_of("/proc/self/exe");
    json request_;
};

}  // namespace
}  // namespace davsim::suite

int main() {
    using nlohmann::json;
    try {
        const json answer = davsim::suite::Bridge(json::parse(std::cin)).answer();
        std::cout << answer.dump(-1, ' ', false, json::error_handler_t::replace) << '\n';
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return davsim::host::kExitBadInput;
    }
}
