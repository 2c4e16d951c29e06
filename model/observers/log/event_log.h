// Writes what happens in a launch to the log, a line for each event.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <unordered_map>

#include "model/base/events/observer.h"

namespace spdlog {
class logger;
}

namespace davsim::model {

// One for each module, with its level set.
struct Loggers {
    std::shared_ptr<spdlog::logger> dispatcher, flags, pipe, scalar;
    // Such as "add.asc:12".
    std::function<std::string(const Frames&)> source_of;
};

class EventLog final : public Observer {
public:
    explicit EventLog(const Loggers& loggers) : loggers_(loggers) {}

    using Observer::on;
    void on(const LaunchStarted& event) override;
    void on(const LaunchEnded& event) override;
    void on(const BlockStarted& event) override;
    void on(const BlockEnded& event) override;
    void on(const Issued& event) override;
    void on(const ScalarAccessed& event) override;
    void on(const SetStarted& event) override;
    void on(const WaitPassed& event) override;
    void on(const BarrierPassed& event) override;
    void on(const WorkStarted& event) override;
    void on(const WorkFinished& event) override;

private:
    const std::string& source_of(const isa::Site* site);
    void trace(Cycles cycle, PipeId pipe, std::string_view stage, const Command& command);

    const Loggers& loggers_;
    std::unordered_map<const isa::Site*, std::string> sources_;
};

}  // namespace davsim::model
