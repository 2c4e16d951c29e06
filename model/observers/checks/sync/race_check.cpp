#include "model/observers/checks/sync/race_check.h"

#include <utility>

namespace davsim::model {

RaceCheck::RaceCheck(const CheckContext& context)
    : context_(context),
      known_accesses_(context.tracer.known()),
      times_(context.findings.times()),
      ordering_(context.cores()),
      races_(context, ordering_) {
    context.tracer.enable();
}

void RaceCheck::on(const LaunchEnded& event) {
    races_.comparison().end_launch();
    if (threads_) threads_->end_launch();
    if (!uses_mailbox_) races_.reports().release_scalar_buffers();
    // After a fault, cores may have been cut short of storing the same bytes as the others.
    if (event.result.findings.empty()) races_.cached_lines().end_launch();
}

void RaceCheck::on(const Issued& event) {
    if (event.pipe.pipe != isa::Pipe::S) ordering_.issue(event.pipe, event.polls);
    if (threads_) threads_->scalar_issue(event.pipe.core);
}

// S waits for a single pipe only as a side effect, which a card need not share.
void RaceCheck::on(const Drained& event) {
    if (event.pipe.pipe == isa::Pipe::All) ordering_.drain(event.pipe.core);
    if (event.pipe.pipe == isa::Pipe::S && event.site != nullptr)
        races_.reports().note_dump(event.pipe.core, ordering_.mark(event.pipe.core), event.site);
}

void RaceCheck::on(const ScalarAccessed& event) {
    const ScalarAccess& access = event.access;
    const bool in_scalar_buffer = access.space == isa::Space::SSBuffer;
    if (in_scalar_buffer) watch_for_mailbox(event.core, access);
    if (threads_) threads_->scalar_access(event.core, access);
    const bool posted = access.kind == AccessKind::Write && !access.auto_synchronised && !in_scalar_buffer;
    const Actor actor = ordering_.scalar_access(event.core, access.site, posted);
    if (times_ != nullptr) times_->add(actor.epoch, {{event.core, isa::Pipe::S}, nullptr, event.cycle, event.cycle});
    races_.scalar(actor, access, event.stored);
}

// The vendor's Matmul passes messages through the scalar buffer, and looks for them between other work. Such a look
// cannot be told from a race, so a launch that polls the buffer, or looks at one place again, is not blamed for any.
void RaceCheck::watch_for_mailbox(CoreId core, const ScalarAccess& access) {
    uses_mailbox_ |= access.kind == AccessKind::Poll;
    if (uses_mailbox_ || access.kind != AccessKind::Read) return;
    const auto [last, is_first] = last_looks_.try_emplace({core.index(), access.site}, access.address);
    uses_mailbox_ = !is_first && std::exchange(last->second, access.address) == access.address;
}

void RaceCheck::on(const CacheFlushed& event) {
    CachedLines& lines = races_.cached_lines();
    event.address ? lines.flush(event.core, *event.address) : lines.flush_all(event.core);
}

void RaceCheck::on(const WaitPassed& event) {
    ordering_.wait(event.pipe, std::get<Wait>(event.command.action), event.signals);
}

void RaceCheck::on(const WorkStarted& event) {
    if (times_ != nullptr)
        times_->add(ordering_.next_epoch(event.pipe), {event.pipe, event.command.site, event.cycle, event.slot.done});
    const isa::Operation* operation = event.command.operation();
    if (operation == nullptr) return;
    const bool polls = ordering_.next_polls(event.pipe);
    const Actor actor = ordering_.operation(event.pipe, event.command.site, *operation);
    races_.operation(actor, *operation, polls);
    ordering_.operation_checked(actor, *operation);
}

void RaceCheck::on(const WorkFinished& event) {
    if (event.command.operation() != nullptr) races_.comparison().operation_finished(event.pipe);
    const auto* call = std::get_if<ThreadsCall>(&event.command.action);
    if (call != nullptr && times_ != nullptr) times_->end_latest(event.pipe, event.cycle);
    if (call == nullptr || threads_) return;
    races_.replayed_threads(ordering_.vector_function(event.pipe.core, event.command.site),
                            known_accesses_.of(*call->block));
}

void RaceCheck::on(const ThreadsStarted& event) {
    if (!threads_) threads_ = std::make_unique<ThreadRaces>(context_.cores(), context_.gm, context_.findings, races_);
    threads_->start(ordering_.vector_function(event.core, event.command.site), event.block);
}

void RaceCheck::on(const VectorFunctionExecutes& event) {
    races_.before_vector_function(ordering_.next_actor({event.core, isa::Pipe::V}, event.function.site), event.function,
                                  known_accesses_);
}

void RaceCheck::on(const VectorAccessed& event) {
    races_.vector_function(ordering_.vector_function(event.core, event.function.site), event.accesses);
}

}  // namespace davsim::model
