// Runs the watches that `davsim run` has listed, and hands back what they see.
#include <fcntl.h>
#include <unistd.h>

#include <fstream>

#include "model/observers/watch/line_watch.h"
#include "runtime/host/choices/protocol.h"
#include "runtime/host/debug/observers.h"
#include "runtime/host/debug/watch_file.h"
#include "runtime/host/process/process.h"

namespace davsim::host {
namespace {

class Watches {
public:
    explicit Watches(const char* path) : path_(path) {
        std::ifstream file(path, std::ios::binary);
        const nlohmann::json list = read_watch_item(file);
        if (!list.is_array()) refuse_to_go_on(fmt::format("{} names no list of watches", kWatchVariable));
        for (const nlohmann::json& watch : list) {
            lines_.emplace_back(watch, [this, index = lines_.size()](const model::Sighting& sighting) {
                append({{"watch", index}, {"sighting", sighting}});
            });
        }
    }

    void add_to(model::LaunchWatch& observers, const model::GlobalMemory& gm, const model::Launch& launch) {
        ++launches_;
        for (model::WatchedLine& line : lines_)
            observers.add(std::make_unique<model::LineWatch>(line, gm, launch, launches_));
        observers.add(std::make_unique<Teller>(*this));
    }

private:
    class Teller final : public model::Observer {
    public:
        explicit Teller(const Watches& watches) : watches_(watches) {}

        using Observer::on;
        void on(const model::LaunchEnded& /*event*/) override {
            for (size_t index = 0; index < watches_.lines_.size(); ++index)
                watches_.append({{"watch", index}, {"tally", watches_.lines_[index].tally()}, {"process", getpid()}});
        }

    private:
        const Watches& watches_;
    };

    // In one write, so that the items of several processes stay whole. A program may close any file that stays open.
    void append(const nlohmann::json& item) const {
        const std::vector<uint8_t> bytes = nlohmann::json::to_cbor(item);
        const int file = open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
        if (file < 0 || write(file, bytes.data(), bytes.size()) != std::ssize(bytes))
            refuse_to_go_on(fmt::format("cannot keep what --watch saw in {}; is its disk full?", path_));
        close(file);
    }

    std::string path_;
    std::deque<model::WatchedLine> lines_;
    uint32_t launches_ = 0;
};

}  // namespace

void add_line_watches(model::LaunchWatch& observers, const model::GlobalMemory& gm, const model::Launch& launch) {
    const char* path = std::getenv(kWatchVariable);
    if (path == nullptr) return;
    static Watches& watches = *new Watches(path);  // launches may run while the process exits
    watches.add_to(observers, gm, launch);
}

}  // namespace davsim::host
