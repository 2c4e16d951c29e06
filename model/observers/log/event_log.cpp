#include "model/observers/log/event_log.h"

#include <spdlog/logger.h>

namespace davsim::model {
namespace {

template <typename Alternatives>
std::string name_of_any(const Alternatives& what) {
    return std::visit([](const auto& each) { return name_of(each); }, what);
}

}  // namespace

const std::string& EventLog::source_of(const isa::Site* site) {
    const auto [entry, is_new] = sources_.try_emplace(site);
    if (is_new) entry->second = loggers_.source_of(frames_of(site));
    return entry->second;
}

void EventLog::on(const LaunchStarted& event) {
    const uint32_t blocks = event.launch.blocks;
    loggers_.dispatcher->info("{} starts, with {} block{}", event.launch.kernel, blocks, blocks == 1 ? "" : "s");
}

void EventLog::on(const LaunchEnded& event) {
    const LaunchResult& result = event.result;
    loggers_.dispatcher->info("{} ends after {} cycles{}", result.kernel, result.cycles,
                              result.findings.empty() ? "" : fmt::format(": {}", name_of(result.findings[0].kind)));
}

void EventLog::on(const BlockStarted& event) {
    loggers_.dispatcher->debug("cycle {} {} starts block {}", event.cycle, event.core.name(), event.block);
}

void EventLog::on(const BlockEnded& event) {
    loggers_.dispatcher->debug("cycle {} {} ends block {}", event.cycle, event.core.name(), event.block);
}

void EventLog::trace(Cycles cycle, PipeId pipe, std::string_view stage, const Command& command) {
    if (!loggers_.pipe->should_log(spdlog::level::trace)) return;
    loggers_.pipe->trace("cycle {} {} {} {} {} at {}", cycle, pipe.core.name(), name_of(pipe.pipe), stage,
                         command.mnemonic(), source_of(command.site));
}

void EventLog::on(const Issued& event) { trace(event.cycle, event.pipe, "issue", event.command); }
void EventLog::on(const WorkStarted& event) { trace(event.cycle, event.pipe, "start", event.command); }
void EventLog::on(const WorkFinished& event) { trace(event.cycle, event.pipe, "end", event.command); }
void EventLog::on(const BarrierPassed& event) { trace(event.cycle, event.pipe, "end", event.command); }

void EventLog::on(const SetStarted& event) {
    const Signal& signal = event.signal;
    trace(event.cycle, signal.from, "start", event.command);
    if (!loggers_.flags->should_log(spdlog::level::debug)) return;
    loggers_.flags->debug("cycle {} {} {} sets {}, due in cycle {}, at {}", event.cycle, signal.from.core.name(),
                          name_of(signal.from.pipe), name_of_any(std::get<Set>(event.command.action)), signal.cycle,
                          source_of(signal.site));
}

void EventLog::on(const WaitPassed& event) {
    trace(event.cycle, event.pipe, "end", event.command);
    if (!loggers_.flags->should_log(spdlog::level::debug)) return;
    loggers_.flags->debug("cycle {} {} {} passes its wait for {} at {}", event.cycle, event.pipe.core.name(),
                          name_of(event.pipe.pipe), name_of_any(std::get<Wait>(event.command.action)),
                          source_of(event.command.site));
}

void EventLog::on(const ScalarAccessed& event) {
    if (!loggers_.scalar->should_log(spdlog::level::trace)) return;
    const ScalarAccess& access = event.access;
    loggers_.scalar->trace("cycle {} {} S {} {} bytes of {} from {:#x} at {}", event.cycle, event.core.name(),
                           verb_of(access.kind), access.bytes, name_of(access.space), access.address,
                           source_of(access.site));
}

}  // namespace davsim::model
