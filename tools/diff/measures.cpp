#include "tools/diff/measures.h"

#include <fmt/core.h>

#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include "tools/support/bad_input.h"

namespace davsim::diff {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr uint64_t kReportVersion = 1;

uint64_t count_in(const json& object, const char* key) {
    if (!object.at(key).is_number_unsigned()) throw BadInput(fmt::format("'{}' is not a whole number", key));
    return object.at(key);
}

class Reader {
public:
    const Measures& measures() const { return measures_; }

    void read(const fs::path& file) {
        std::ifstream stream(file);
        if (!stream) throw BadInput(fmt::format("cannot read '{}': {}", file.string(), std::strerror(errno)));
        try {
            add_report(stream);
        } catch (const json::exception& error) {
            throw BadInput(fmt::format("'{}' is not a report of davsim's: {}", file.string(), error.what()));
        } catch (const std::runtime_error& error) {
            throw BadInput(fmt::format("cannot compare '{}': {}", file.string(), error.what()));
        }
    }

private:
    using Lines = std::map<SourceLine, LineMeasures>;

    void add_report(std::istream& stream) {
        // Each launch is dropped once it has been counted: a long run's would not fit in memory.
        std::string member;
        const json report = json::parse(stream, [&](int depth, json::parse_event_t event, json& parsed) {
            if (depth == 1 && event == json::parse_event_t::key) member = parsed;
            if (depth != 2 || event != json::parse_event_t::object_end || member != "launches") return true;
            add(parsed);
            return false;
        });
        if (const uint64_t version = count_in(report, "version"); version != kReportVersion)
            throw BadInput(fmt::format("its version is {}, and this davsim reads {}", version, kReportVersion));
        for (const auto& figure : report.at("config").at("figures").items())
            measures_.figures[figure.key()] = figure.value().at("value").dump();
        const auto skip = measures_.figures.find("run.skip");
        measures_.has_timing = skip == measures_.figures.end() || skip->second != json("timing").dump();
        measures_.davsim_version = report.at("davsim_version");
        if (const uint64_t status = count_in(report, "exit_status"); status != 0)
            measures_.failure = fmt::format("ended with status {}", status);
        if (!report.contains("case")) return;
        const std::string file = report["case"].at("file"), variant = report["case"].at("variant_name");
        measures_.case_name = variant.empty() ? file : fmt::format("{} [{}]", file, variant);
    }

    static void add(const LineMeasures& line, LineMeasures& sum) {
        sum.critical += line.critical;
        sum.busy += line.busy;
    }

    static Lines lines_of(const json& profile) {
        Lines lines;
        for (const json& line : profile.at("lines")) {
            const SourceLine where{fs::path(line.at("file").get<std::string>()).filename(), count_in(line, "line")};
            add({count_in(line, "critical_cycles"), count_in(line, "cycles")}, lines[where]);
        }
        return lines;
    }

    void add(const json& launch) {
        const std::string name = launch.at("kernel");
        const uint64_t cycles = count_in(launch, "cycles");
        KernelMeasures& kernel = measures_.kernels[name];
        ++kernel.launches;
        kernel.cycles += cycles;
        measures_.cycles += cycles;
        if (!launch.at("completed").get<bool>()) measures_.failure = "has a launch that did not complete";
        for (const json& pipe : launch.at("pipes"))
            kernel.pipes[pipe.at("name").get<std::string>()] += count_in(pipe, "max_busy_cycles");

        // A repeat has no profile of its own.
        const std::tuple key(name, count_in(launch, "blocks"), cycles);
        if (launch.contains("profile")) profiles_[key] = lines_of(launch.at("profile"));
        if (const auto profile = profiles_.find(key); profile != profiles_.end()) {
            for (const auto& [where, line] : profile->second) add(line, kernel.lines[where]);
        } else {
            kernel.has_lines = false;
        }
    }

    Measures measures_;
    std::map<std::tuple<std::string, uint64_t, uint64_t>, Lines> profiles_;
};

}  // namespace

Measures read_reports(const std::vector<fs::path>& files) {
    Reader reader;
    for (const fs::path& file : files) reader.read(file);
    return reader.measures();
}

Measures read_measures(const fs::path& report) {
    const fs::path file = fs::is_directory(report) ? report / "report.json" : report;
    if (!fs::exists(file)) {
        throw BadInput(
            fmt::format("cannot read '{}': {}; name a folder that `davsim run --report` wrote, or two suites' folders",
                        file.string(), std::strerror(ENOENT)));
    }
    Measures measures = read_reports({file});
    if (measures.kernels.empty())
        throw BadInput(fmt::format("cannot compare '{}': its run launched no kernel", file.string()));
    return measures;
}

}  // namespace davsim::diff
