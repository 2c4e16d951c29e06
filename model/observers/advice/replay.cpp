#include "model/observers/advice/replay.h"

#include "model/hardware/scalar/processor.h"

namespace davsim::model {
namespace {

// The same work on other bytes of GM, which need not exist.
class Elsewhere final : public isa::Operation {
public:
    Elsewhere(const isa::Operation& original, uint16_t copy) : Operation(original) {
        constexpr int kHostAddressBits = 48;
        for (auto* regions : {&footprint.reads, &footprint.writes}) {
            for (isa::Region& region : *regions) {
                if (region.memory.space == isa::Space::GM) region.address += uint64_t{copy} << kHostAddressBits;
            }
        }
    }

    void run(const isa::Memories& /*memories*/) const override { refuse(); }
    void move_marks(const isa::Memories& /*marks*/) const override { refuse(); }
    void find_sources(isa::Sources& /*sources*/) const override { refuse(); }

private:
    [[noreturn]] static void refuse() { throw std::logic_error("a stand-in for a copy can only be timed"); }
};

void issue_again(IssueStage& issue, const Step& step, uint16_t gm_copy) {
    const auto& command = std::get<Command>(step.action);
    if (const auto* set = std::get_if<Set>(&command.action)) {
        const auto* ticket = std::get_if<BufferTicket>(set);
        return issue.set(step.pipe,
                         ticket != nullptr ? issue.flags().locks().ticket_to_release(step.pipe, ticket->id) : *set);
    }
    if (const auto* wait = std::get_if<Wait>(&command.action)) return issue.wait_for(step.pipe, *wait);
    Command work = command;
    if (gm_copy != 0)
        std::get<OperationCall>(work.action).operation = std::make_shared<Elsewhere>(*step.operation(), gm_copy);
    issue.push(step.pipe, std::move(work), step.polls);
}

}  // namespace

void replay(const Script& script) {
    IssueStage& issue = Processor::current()->issue_stage();
    const Task& task = issue.task();
    const uint64_t block = Processor::current()->registers()[isa::SpecialRegister::BlockIndex];
    const size_t role = Script::role_of(issue.core(), task.launch.uses_cubes());
    for (const Step& step : script.blocks[block % script.blocks.size()][role]) {
        issue.go_to(step.site());
        issue.spend(step.scalar_cycles);
        issue.catch_up();
        if (std::holds_alternative<Command>(step.action)) {
            issue_again(issue, step, step.sharers == 0 ? 0 : block / step.sharers);
        } else if (const auto* access = std::get_if<ScalarAccess>(&step.action)) {
            if (access->auto_synchronised) issue.wait_for_conflicts(*access);
            task.tell(ScalarAccessed{task.now(), issue.core(), *access});
        } else if (step.pipe != isa::Pipe::S) {
            issue.drain(step.pipe);
        }
    }
}

}  // namespace davsim::model
