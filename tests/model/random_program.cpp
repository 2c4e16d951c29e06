#include "tests/model/random_program.h"

#include <algorithm>
#include <array>

namespace davsim::test {
namespace {

using enum isa::Pipe;

constexpr std::array kPipes = {S, MTE2, V, MTE3};
constexpr uint64_t kUbBytes = 512;

}  // namespace

RandomProgram::RandomProgram(std::mt19937& random, uint32_t length) {
    const auto any_pipe = [&] { return kPipes[random() % kPipes.size()]; };
    const uint32_t percent_accesses = 10 + random() % 40;
    while (steps_.size() < length) {
        const uint32_t core = random() % kCores, group = steps_.size(), choice = random() % 20;
        const isa::Pipe pipe = any_pipe(), peer = any_pipe();
        if (random() % 100 < percent_accesses) {
            add_access(random, core);
        } else if (choice == 0) {
            steps_.push_back({Kind::BarrierAll, core, S});
        } else if (choice < 3) {
            // Each pair of pipes has an id of its own, so that the n-th set meets the n-th wait.
            for (uint32_t each = 0; each < kCores; ++each) steps_.push_back({Kind::Signal, each, pipe, S, group});
            for (uint32_t each = 0; each < kCores; ++each) steps_.push_back({Kind::Await, each, peer, S, group});
            for (Step& step : std::span(steps_).last(2 * kCores)) {
                step.to = 4 * (std::ranges::find(kPipes, pipe) - kPipes.begin()) +
                          (std::ranges::find(kPipes, peer) - kPipes.begin());
            }
        } else if (pipe != peer) {
            steps_.push_back({Kind::Set, core, pipe, peer, group});
            if (random() % 3 == 0) add_access(random, core);
            steps_.push_back({Kind::Wait, core, peer, pipe, group});
        } else if (pipe != S) {
            steps_.push_back({Kind::Barrier, core, pipe});
        }
    }
    for (uint32_t line = 0; line < steps_.size(); ++line) sites_.push_back({"random", "program", nullptr, line, 1});
}

void RandomProgram::add_access(std::mt19937& random, uint32_t core) {
    const auto block = [&] { return random() % (kUbBytes / 32) * 32; };
    const uint64_t gm = random() % (kGmBytes - 128), byte = random() % kUbBytes, blocks = 32 * (1 + random() % 3);
    const std::array<Step, 5> choices = {{
        {Kind::Load, core, MTE2, S, 0, block(), gm, blocks},
        {Kind::Store, core, MTE3, S, 0, gm, block(), 1 + random() % 100},
        {Kind::Vector, core, V, S, 0, block(), block(), 1 + random() % 100},
        {Kind::ScalarRead, core, S, S, 0, 0, byte, 1},
        {Kind::ScalarWrite, core, S, S, 0, byte, 0, 1},
    }};
    steps_.push_back(choices[random() % choices.size()]);
}

model::LaunchReport RandomProgram::run(Bench& bench) const {
    return bench.run(
        [&] {
            const uint64_t core = Bench::block();
            for (size_t index = 0; index < steps_.size(); ++index) {
                Bench::go_to(&sites_[index]);
                if (steps_[index].core == core) play(bench, steps_[index]);
            }
            // Makes UB part of the result.
            Bench::barrier(All);
            bench.store(0, 2 * kUbBytes, kGmBytes * (1 + core));
        },
        kCores);
}

void RandomProgram::play(const Bench& bench, const Step& step) const {
    switch (step.kind) {
        case Kind::Load: return bench.load(step.to, step.bytes, step.from);
        case Kind::Store: return bench.store(step.from, step.bytes, step.to);
        case Kind::Vector: return Bench::vector_copy(step.to, step.from, step.bytes);
        case Kind::ScalarRead: return void(Bench::read_ub(step.from));
        case Kind::ScalarWrite: return Bench::write_ub(step.to, static_cast<std::byte>(&step - steps_.data()));
        case Kind::Set: return Bench::set(step.pipe, step.peer);
        case Kind::Wait: return Bench::wait(step.peer, step.pipe);
        case Kind::Barrier: return Bench::barrier(step.pipe);
        case Kind::BarrierAll: return Bench::barrier(All);
        case Kind::Signal: return Bench::signal(0, step.pipe, step.to);
        case Kind::Await: return Bench::await(0, step.pipe, step.to);
        case Kind::Gone: return;
    }
}

// Whether `later` cannot start until `earlier` has finished, by one rule.
bool RandomProgram::directly_orders(const Step& earlier, const Step& later) const {
    const auto is = [](const Step& step, std::initializer_list<Kind> kinds) {
        return std::ranges::count(kinds, step.kind) > 0;
    };
    if (earlier.kind == Kind::Gone || later.kind == Kind::Gone) return false;
    if (is(earlier, {Kind::Set, Kind::Signal}) && is(later, {Kind::Wait, Kind::Await}) && earlier.group == later.group)
        return true;
    if (earlier.core != later.core) return false;
    if (later.kind == Kind::BarrierAll) return true;

    const bool holds_its_pipe =
        is(earlier, {Kind::Wait, Kind::Await, Kind::Barrier, Kind::BarrierAll, Kind::ScalarRead});
    if (holds_its_pipe) return earlier.pipe == S || earlier.pipe == later.pipe;
    return earlier.pipe == later.pipe && is(later, {Kind::Set, Kind::Signal, Kind::Barrier}) &&
           !is(earlier, {Kind::Set, Kind::Signal});
}

bool RandomProgram::conflict(const Step& one, const Step& other) {
    // Each core's UB and GM share one space of numbers here.
    const auto bytes_of = [](const Step& step, bool written) {
        const bool touches = written ? step.kind != Kind::ScalarRead : step.kind != Kind::ScalarWrite;
        const bool in_gm = step.kind == (written ? Kind::Store : Kind::Load);
        std::set<uint64_t> bytes;
        for (uint64_t at = 0; touches && at < step.bytes; ++at)
            bytes.insert((in_gm ? kCores : step.core) << 20 | ((written ? step.to : step.from) + at));
        return bytes;
    };
    const auto meet = [](const std::set<uint64_t>& some, const std::set<uint64_t>& others) {
        return std::ranges::any_of(some, [&](uint64_t byte) { return others.contains(byte); });
    };
    if (one.bytes == 0 || other.bytes == 0) return false;
    return meet(bytes_of(one, true), bytes_of(other, true)) || meet(bytes_of(one, true), bytes_of(other, false)) ||
           meet(bytes_of(one, false), bytes_of(other, true));
}

RandomProgram::Races RandomProgram::races() const {
    const auto count = static_cast<uint32_t>(steps_.size());
    std::vector<std::vector<bool>> after(count, std::vector<bool>(count));
    Races races;
    for (uint32_t later = 0; later < count; ++later) {
        for (uint32_t earlier = 0; earlier < later; ++earlier) {
            if (!directly_orders(steps_[earlier], steps_[later])) continue;
            after[later][earlier] = true;
            for (uint32_t first = 0; first < earlier; ++first) {
                if (after[earlier][first]) after[later][first] = true;
            }
        }
        for (uint32_t earlier = 0; earlier < later; ++earlier) {
            const Step &one = steps_[earlier], &other = steps_[later];
            const bool in_order = one.core == other.core && one.pipe == other.pipe && (one.pipe == S || one.pipe == V);
            if (!after[later][earlier] && !in_order && conflict(one, other)) races.emplace(earlier, later);
        }
    }
    return races;
}

void RandomProgram::make_race_free() {
    for (Races left = races(); !left.empty(); left = races()) {
        for (const auto& [earlier, later] : left) {
            if (steps_[earlier].kind != Kind::Gone) steps_[later] = {Kind::Gone, 0, S};
        }
    }
}

}  // namespace davsim::test
