// What the bundled gdb script calls while a kernel is stopped. Each function gives JSON, with "error" if it has no
// answer, and changes nothing that the run could notice.
#include <fmt/format.h>

#include <deque>
#include <nlohmann/json.hpp>

#include "model/hardware/scalar/processor.h"
#include "model/hardware/simt/thread_runner.h"
#include "model/observers/watch/listing.h"
#include "runtime/host/choices/protocol.h"
#include "runtime/host/debug/look_ahead.h"
#include "runtime/host/debug/observers.h"
#include "runtime/host/process/process.h"

namespace davsim::host {
namespace {

using model::CoreId;
using model::Processor;
using model::ThreadRunner;
using Answer = nlohmann::ordered_json;

// A core that works for some launch.
struct DebuggedCore {
    struct Work {
        std::string_view mnemonic;
        const isa::Site* site;
    };

    CoreId id;
    const isa::Memories* memories;
    const model::Task* task = nullptr;
    uint32_t block = 0;
    std::map<isa::Pipe, std::deque<Work>> unfinished = {};
};

std::map<uint32_t, DebuggedCore>& debugged_cores = *new std::map<uint32_t, DebuggedCore>;

class DebuggerAid final : public model::Observer {
public:
    using Observer::on;
    void on(const model::CoreJoined& event) override {
        debugged_cores.insert_or_assign(event.core.index(), DebuggedCore{event.core, &event.memories});
    }
    void on(const model::BlockStarted& event) override {
        core(event.core).task = &Processor::current()->issue_stage().task();
        core(event.core).block = event.block;
    }
    void on(const model::Issued& event) override {
        const auto& action = event.command.action;
        if (event.command.operation() != nullptr || std::holds_alternative<model::VectorCall>(action) ||
            std::holds_alternative<model::ThreadsCall>(action))
            core(event.pipe.core).unfinished[event.pipe.pipe].push_back({event.command.mnemonic(), event.command.site});
    }
    void on(const model::WorkFinished& event) override {
        DebuggedCore& own = core(event.pipe.core);
        own.unfinished[event.pipe.pipe].pop_front();
        own.memories->at({isa::Space::UB}, 0);  // effects are put off until someone looks, and gdb reads GM directly
    }
    void on(const model::LaunchEnded& /*event*/) override { stop_looking_ahead(); }

private:
    static DebuggedCore& core(CoreId id) { return debugged_cores.at(id.index()); }
};

const DebuggedCore& stopped_core() {
    std::optional<CoreId> id;
    if (const ThreadRunner* thread = ThreadRunner::current()) {
        const uint32_t number =
            thread->issue(isa::ScalarOp::ReadRegister, std::array{static_cast<uint64_t>(isa::SpecialRegister::CoreId)});
        id = CoreId::vector(number / model::kVectorsPerCluster, number % model::kVectorsPerCluster);
    } else if (Processor* processor = Processor::current()) {
        id = processor->issue_stage().core();
    }
    if (!id) throw std::runtime_error("the program is not in a kernel");
    const auto found = debugged_cores.find(id->index());
    if (found == debugged_cores.end() || found->second.task == nullptr)
        throw std::runtime_error("start the program with `davsim run --gdb`");
    return found->second;
}

model::Cycles own_time(const DebuggedCore& core) {
    return ThreadRunner::current() != nullptr ? core.task->now() : Processor::current()->issue_stage().own_time();
}

Answer describe_place() {
    const DebuggedCore& core = stopped_core();
    Answer place = {{"kernel", core.task->launch.kernel},
                    {"core", core.id.name()},
                    {"block", core.block},
                    {"cycle", own_time(core)},
                    {"now", core.task->now()},
                    {"pipes", Answer::array()}};
    if (ThreadRunner::current() != nullptr) {
        const auto [x, y, z] = davsim_thread.thread_index;
        place["thread"] = x + davsim_thread.block_size.x * (y + davsim_thread.block_size.y * z);
    }
    for (const auto& [pipe, work] : core.unfinished) {
        if (work.empty()) continue;
        const model::Frames frames = model::frames_of(work.front().site);
        const model::Frame frame = frames.empty() ? model::Frame{} : own_frame(frames);
        place["pipes"].push_back({{"name", model::name_of(pipe)},
                                  {"unfinished", work.size()},
                                  {"first", work.front().mnemonic},
                                  {"file", frame.file},
                                  {"line", frame.line}});
    }
    return place;
}

// `rows` runs of `columns` elements, which start `pitch` elements apart.
struct Elements {
    isa::Space space;
    uint64_t address;
    isa::Type type;
    uint64_t rows, columns, pitch;

    uint64_t bytes_of(uint64_t count) const { return (count * isa::bits_of(type) + 7) / 8; }
    uint64_t extent() const { return bytes_of((rows - 1) * pitch + columns); }

    std::string list(const std::byte* first) const {
        std::vector<std::byte> packed;
        for (uint64_t row = 0; row < rows; ++row)
            std::copy_n(first + bytes_of(row * pitch), bytes_of(columns), std::back_inserter(packed));
        return model::list_elements(type, packed, rows * columns, rows > 1 ? columns : 0);
    }
};

// Threads have UB in a window of their addresses. Any other pointer to it holds an offset.
void settle_address(Elements& elements, const DebuggedCore& core) {
    using enum isa::Space;
    auto& [space, address, type, rows, columns, pitch] = elements;
    const auto& sizes = core.task->settings.memory_bytes;
    if (address - isa::kUbWindow < isa::kUbWindowBytes) address -= isa::kUbWindow;
    if (space == Unknown && address <= UINT32_MAX && core.id.is_cube)
        throw std::runtime_error("a pointer does not say which of the cube's memories it means; add one, as -in L1");
    if (space == Unknown) space = address <= UINT32_MAX ? UB : GM;
    if (space == GM) {
        address = isa::without_hint(address);
        core.task->gm.bytes(address, elements.extent(), {"this", model::AccessKind::Read});
    } else if ((space == UB) == core.id.is_cube) {
        throw std::runtime_error(fmt::format("a {} core has no {}", core.id.kind(), model::name_of(space)));
    } else if (address > sizes.at(space) || elements.extent() > sizes.at(space) - address) {
        throw std::runtime_error(fmt::format("{} bytes from {:#x} go past the end of {}, at {:#x}", elements.extent(),
                                             address, model::name_of(space), sizes.at(space)));
    }
}

Answer describe_elements(Elements elements) {
    const DebuggedCore& core = stopped_core();
    settle_address(elements, core);
    const auto listing = [&] { return elements.list(core.memories->at({elements.space}, elements.address)); };
    Answer answer = {{"memory", model::name_of(elements.space)},
                     {"address", elements.address},
                     {"cycle", core.task->now()},
                     {"now", listing()}};
    // A thread's own accesses take effect at once.
    if (ThreadRunner::current() != nullptr) return answer;
    answer["later"] = look_ahead([&] {
                          Processor::current()->settle();
                          return listing();
                      }).value_or("");
    return answer;
}

Answer describe_register(isa::Value handle, isa::Type type, bool is_predicate) {
    stopped_core();
    if (handle == isa::kUnwritten) throw std::runtime_error("nothing has written this register yet");
    const std::optional<std::string> text = look_ahead([&] {
        const std::span<const std::byte> bytes = Processor::current()->inspect_register(handle).bytes;
        if (!is_predicate) return model::list_elements(type, bytes, bytes.size() * 8 / isa::bits_of(type), 0);
        const std::vector<std::byte> lanes = model::lanes_of_predicate(bytes, type);
        return model::list_elements(isa::Type::U8, lanes, lanes.size(), 0);
    });
    if (!text) throw std::runtime_error("its vector function has ended, or the launch fails before V computes it");
    return {{"later", *text}};
}

// The text lasts until the next call.
template <typename Question>
const char* reply_to(const Question& question) {
    static std::string& text = *new std::string;
    Answer answer;
    try {
        answer = question();
    } catch (const std::exception& error) {
        answer = {{"error", error.what()}};
    }
    text = answer.dump(-1, ' ', /*ensure_ascii=*/true, Answer::error_handler_t::replace);
    return text.c_str();
}

}  // namespace

// With closed pages, gdb would show zeros for all of GM.
void add_debugger_aid(model::LaunchWatch& observers, model::GlobalMemory& gm) {
    if (std::getenv(kDebuggerVariable) == nullptr) return;
    for (const auto& [address, allocation] : gm.allocations()) gm.expose(address);
    observers.add(std::make_unique<DebuggerAid>());
}

extern "C" const char* davsim_debugger_place() { return reply_to(describe_place); }

extern "C" const char* davsim_debugger_elements(uint64_t space, uint64_t address, uint64_t type, uint64_t rows,
                                                uint64_t columns, uint64_t pitch) {
    return reply_to([&] {
        return describe_elements(
            {static_cast<isa::Space>(space), address, static_cast<isa::Type>(type), rows, columns, pitch});
    });
}

extern "C" const char* davsim_debugger_register(uint64_t handle, uint64_t type, uint64_t is_predicate) {
    return reply_to([&] { return describe_register(handle, static_cast<isa::Type>(type), is_predicate != 0); });
}

}  // namespace davsim::host
