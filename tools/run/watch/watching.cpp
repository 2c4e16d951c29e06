#include "tools/run/watch/watching.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

#include "runtime/host/choices/protocol.h"
#include "runtime/host/debug/watch_file.h"
#include "tools/run/watch/sightings.h"

namespace davsim::watch {
namespace {

void check_request(const Request& request, const model::Settings& settings) {
    if (settings.skip == model::Skip::Values) request.refuse("a run that skips values writes none");
    const uint32_t clusters = settings.clusters;
    const std::set<uint32_t>& cores = request.watch.cores;
    if (!cores.empty() && model::CoreId::at(*cores.begin()).cluster >= clusters)
        request.refuse(fmt::format("the chip's last core is {}", model::CoreId::vector(clusters - 1, 1).name()));
    if (!request.folder) return;
    std::error_code error;
    std::filesystem::create_directories(*request.folder, error);
    if (error || access(request.folder->c_str(), W_OK) != 0) {
        request.refuse(fmt::format("cannot save in '{}': {}", request.folder->string(),
                                   error ? error.message() : std::strerror(errno)));
    }
}

// What the run has told of one watch.
struct Account {
    std::map<int, model::WatchTally> by_process;
    uint32_t lowest_core = UINT32_MAX;
    uint64_t shown = 0;

    void add(const nlohmann::json& item) {
        if (item.contains("sighting")) {
            lowest_core = std::min(lowest_core, item["sighting"].at("core").get<uint32_t>());
            return;
        }
        const model::WatchTally& tally = by_process[item.at("process")] = item.at("tally");
        if (!tally.occurrences.empty()) lowest_core = std::min(lowest_core, tally.occurrences.begin()->first);
    }

    model::WatchTally total() const {
        model::WatchTally sum;
        for (const auto& [process, tally] : by_process) {
            for (const auto [core, count] : tally.occurrences) sum.occurrences[core] += count;
            sum.ran_elsewhere |= tally.ran_elsewhere;
            sum.active_lines.insert(tally.active_lines.begin(), tally.active_lines.end());
        }
        return sum;
    }
};

// One at a time, since all of them may not fit in memory.
template <typename Visit>
void for_each_item(const std::filesystem::path& file, Visit visit) {
    std::ifstream stream(file, std::ios::binary);
    host::read_watch_item(stream);  // our own list
    for (nlohmann::json item; (item = host::read_watch_item(stream)).is_object();) visit(item.at("watch"), item);
}

}  // namespace

Watching::Watching(std::span<const Request> requests, const model::Config& config) : requests_(requests) {
    unsetenv(host::kWatchVariable);
    if (requests.empty()) return;
    const model::Settings settings(config);
    nlohmann::json list;
    for (const Request& request : requests) {
        check_request(request, settings);
        list.push_back(request.watch);
    }
    scratch_.emplace();
    std::ofstream stream(file(), std::ios::binary);
    nlohmann::json::to_cbor(list, stream);
    if (!stream.flush()) throw std::system_error(errno, std::generic_category(), "cannot write " + file().string());
    setenv(host::kWatchVariable, file().c_str(), 1);
}

void Watching::show() const {
    if (requests_.empty()) return;
    unsetenv(host::kWatchVariable);
    std::vector<Account> accounts(requests_.size());
    for_each_item(file(), [&](size_t index, const nlohmann::json& item) { accounts.at(index).add(item); });
    std::set<std::filesystem::path> saved;
    for_each_item(file(), [&](size_t index, const nlohmann::json& item) {
        if (!item.contains("sighting")) return;
        const model::Sighting sighting = item["sighting"];
        if (!requests_[index].watch.on_every_core && sighting.core != accounts[index].lowest_core) return;
        ++accounts[index].shown;
        fmt::print(stderr, "{}", present(requests_[index], sighting, saved));
    });
    for (size_t index = 0; index < requests_.size(); ++index) {
        const Account& account = accounts[index];
        if (account.by_process.empty()) {
            fmt::print(stderr, "davsim: note: no launch ended, so {} was not counted\n", requests_[index].place());
        } else {
            fmt::print(stderr, "{}", describe(requests_[index], account.total(), account.shown));
        }
    }
}

}  // namespace davsim::watch
