// What the timeline keeps of a launch that fails or races, however long it has run.
#include <catch2/catch.hpp>

#include "runtime/host/journal/profiling.h"
#include "tests/model/bench.h"

using namespace davsim;
using enum isa::Pipe;
using model::Cycles;
using test::Bench;

namespace {

template <uint32_t Line>
constexpr isa::Site kAt{"timeline.cpp", "program", nullptr, Line, 1};

using Texts = std::vector<std::string>;

// Of the launch's last core.
const model::PipeTimeline& timeline_of(const model::LaunchReport& report, isa::Pipe pipe) {
    const model::PipeId id{report.cores.back().id, pipe};
    return std::ranges::find(report.profile.value().pipes, id, &model::PipeProfile::id)->timeline;
}

// The last ones, each as "NAME:LINE START-END", counted from `origin`.
Texts texts_of(const model::LaunchReport& report, const std::vector<model::Span>& spans, size_t count = SIZE_MAX,
               Cycles origin = 0) {
    Texts texts;
    for (const model::Span& span : std::span(spans).last(std::min(count, spans.size()))) {
        const model::InstructionProfile& instruction = report.profile.value().instructions.at(span.instruction);
        texts.push_back(fmt::format("{}:{} {}-{}", instruction.name, instruction.frames.at(0).line, span.start - origin,
                                    span.end - origin));
    }
    return texts;
}

constexpr Cycles kRoundTrip = 102;

void make_round_trips(const Bench& bench, uint64_t count) {
    Bench::go_to(&kAt<1>);
    for (uint64_t trip = 0; trip < count; ++trip) {
        bench.load(0x8000, 32, 0x8000);
        Bench::set(MTE2, S, 3);
        Bench::wait(MTE2, S, 3);
    }
}

}  // namespace

TEST_CASE(
    "a deadlock leaves the stuck waits and the set that went astray, on any core and after any number of events") {
    const uint64_t trips = GENERATE(0, 160, 1000);
    Bench bench;
    bench.profiles = true;
    const model::LaunchReport report = bench.run(
        [&] {
            make_round_trips(bench, trips);
            if (Bench::block() < 3) return;
            Bench::go_to(&kAt<10>);
            bench.load(0, 64);
            Bench::go_to(&kAt<11>);
            Bench::set(MTE2, MTE3, 1);
            Bench::go_to(&kAt<12>);
            Bench::wait(MTE2, MTE3, 0);
            bench.store(0, 64);
            Bench::go_to(&kAt<13>);
            Bench::work(5);
            Bench::barrier(All);
        },
        4);
    const Cycles origin = trips * kRoundTrip;
    REQUIRE(report.cycles == origin + 103);
    const model::PipeTimeline &loads = timeline_of(report, MTE2), &stores = timeline_of(report, MTE3);
    CHECK(texts_of(report, loads.spans, 2, origin) == Texts{"MOV_OUT_TO_UB:10 0-102", "SET_FLAG:11 103-103"});
    CHECK(texts_of(report, loads.untaken_sets, 9, origin) == Texts{"SET_FLAG:11 103-103"});
    CHECK(texts_of(report, stores.spans, 9, origin) == Texts{"WAIT_FLAG:12 0-103"});
    CHECK(texts_of(report, timeline_of(report, S).spans, 2, origin) ==
          Texts{"WAIT_PIPE:13 5-103", "WAIT_PIPE:13 103-103"});
    CHECK(stores.waits_at == stores.spans.back().instruction);
    CHECK(!loads.waits_at);

    // A little over the limit, the last events join the first.
    CHECK(loads.spans_end.has_value() == (trips == 1000));
    CHECK(loads.spans.size() == (trips == 1000 ? 300 + 64 : 2 * trips + 2));
    if (loads.spans_end) CHECK(loads.spans_resume == origin - 31 * kRoundTrip);

    const model::Profile& profile = report.profile.value();
    const model::Mark& mark = profile.marks.at(0);
    CHECK(mark.finding.kind == model::FindingKind::Deadlock);
    CHECK(profile.pipes[mark.sites.at(0).pipe].id == model::PipeId{report.cores.back().id, MTE3});
    CHECK(mark.sites[0].start == origin);
    CHECK((profile.is_partial && profile.advice.empty() && profile.critical_spans.empty()));
}

TEST_CASE("a fault cuts off the work under way, and a set that was not yet due never arrived") {
    Bench bench;
    bench.profiles = true;
    const model::LaunchReport report = bench.run([&] {
        Bench::go_to(&kAt<10>);
        bench.load(0, 32'000);
        Bench::set(MTE2, V);
        Bench::go_to(&kAt<11>);
        Bench::wait(MTE2, V);
        Bench::work(40);
        Bench::set(S, MTE3);
        Bench::go_to(&kAt<12>);
        bench.store(1 << 24, 64);
    });
    REQUIRE(report.findings.at(0).kind == model::FindingKind::OutOfBounds);
    CHECK(texts_of(report, timeline_of(report, MTE2).spans) == Texts{"MOV_OUT_TO_UB:10 0-40"});
    CHECK(timeline_of(report, MTE2).untaken_sets.empty());
    CHECK(texts_of(report, timeline_of(report, V).spans) == Texts{"WAIT_FLAG:11 0-40"});
    CHECK(!timeline_of(report, MTE3).waits_at);
    CHECK(report.profile.value().marks.at(0).sites.at(0).start == 40);
    for (const model::PipeProfile& pipe : report.profile.value().pipes)
        CHECK(pipe.occupancy.size() == 40 / report.profile.value().slice_cycles);
}

TEST_CASE("both accesses of a race are on the timeline, though the events around them are not") {
    constexpr uint64_t kTrips = 400;
    Bench bench;
    bench.profiles = true;
    bench.checks.race = true;
    // Of three stores from one line, only the second meets the other core's load.
    const model::LaunchReport report = bench.run(
        [&] {
            if (Bench::block() < 2) return;
            for (uint64_t turn = 0; turn < 3; ++turn) {
                make_round_trips(bench, kTrips);
                Bench::go_to(&kAt<20>);
                if (Bench::block() == 3) bench.store(0, 64, 0x100 * turn);
            }
            Bench::go_to(&kAt<21>);
            if (Bench::block() == 2) bench.load(0, 32, 0x100);
        },
        4);
    const model::Profile& profile = report.profile.value();
    REQUIRE(profile.marks.size() == 1);
    Texts accesses;
    for (const model::Mark::Site& site : profile.marks[0].sites) {
        const model::PipeTimeline& timeline = profile.pipes[site.pipe].timeline;
        CHECK(timeline.spans_end.value() < site.start);
        CHECK((timeline.spans.back().start == site.start && timeline.spans.back().end == site.end));
        accesses.push_back(texts_of(report, timeline.spans, 1).at(0));
    }
    CHECK(accesses == Texts{"MOV_UB_TO_OUT:20 81600-81702", "MOV_OUT_TO_UB:21 122400-122501"});
}

TEST_CASE("an arrow names its set and its wait, and the critical path its core however long it is") {
    Bench bench;
    bench.profiles = true;
    const model::LaunchReport report = bench.run(
        [&] {
            Bench::go_to(&kAt<30>);
            Bench::set(MTE2, V);
            Bench::go_to(&kAt<31>);
            Bench::wait(MTE2, V);
            if (Bench::block() == 2) make_round_trips(bench, 1000);
        },
        4);
    const model::Profile& profile = report.profile.value();
    CHECK(profile.instructions[profile.arrows.at(0).set].frames.at(0).line == 30);
    CHECK(profile.instructions[profile.arrows.at(0).wait].frames.at(0).line == 31);
    REQUIRE(profile.critical_spans.empty());
    Cycles on_third_core = 0;
    for (const model::PipeProfile& pipe : profile.pipes)
        on_third_core += pipe.id.core == report.cores[2].id ? pipe.critical_cycles : 0;
    CHECK(on_third_core == report.cycles);
}

TEST_CASE("a launch that fails gets a timeline and no advice, even when the report is full") {
    Bench bench;
    bench.profiles = true;
    host::Profiling profiling;
    for (uint64_t launch = 0; launch < host::Profiling::kMostInDetail; ++launch) {
        model::LaunchReport report = bench.run([&] { Bench::work(launch); });
        REQUIRE(profiling.trim(report));
    }
    model::LaunchReport failed = bench.run([] { Bench::wait(V, S); });
    CHECK(!profiling.trim(failed));
    CHECK(failed.profile.value().has_timeline);
}

TEST_CASE("the log of accesses gives back each one, whatever the steps between them") {
    const model::PipeId pipe{model::CoreId::vector(1, 0), V};
    const auto execution_of = [&](uint32_t bit) {
        const Cycles start = (Cycles{1} << bit) - 1;
        return model::Execution{pipe, bit % 3 == 0 ? nullptr : &kAt<1>, start, bit % 2 == 0 ? start : 5 * start};
    };
    model::AccessTimes times;
    for (uint32_t bit = 1; bit < 60; ++bit) times.add(bit * bit, execution_of(bit));
    for (uint32_t bit = 1; bit < 60; ++bit) {
        const model::Execution found = times.find(pipe, bit * bit).value(), added = execution_of(bit);
        CHECK(std::tie(found.site, found.start, found.end) == std::tie(added.site, added.start, added.end));
        CHECK(!times.find(pipe, bit * bit + 1));
    }
}

TEST_CASE("a full log of accesses forgets the oldest, but not one that a race names") {
    const model::PipeId pipe{model::CoreId::vector(1, 0), V};
    constexpr uint32_t kEpochs = 1000, kBytesEach = 4, kInHalf = 50, kNamed = 7;
    model::AccessTimes times(size_t{kInHalf} * kBytesEach);
    for (uint32_t epoch = 1; epoch <= kEpochs; ++epoch) {
        times.add(epoch, {pipe, nullptr, Cycles{10} * epoch, Cycles{10} * epoch + 3});
        if (epoch == kNamed + kInHalf) times.keep(pipe, kNamed);
    }
    CHECK(times.find(pipe, kNamed).value().start == 10 * kNamed);
    CHECK(!times.find(pipe, kNamed + 1));
    CHECK(!times.find(pipe, kEpochs - 2 * kInHalf - 1));
    for (uint32_t epoch = kEpochs - kInHalf; epoch <= kEpochs; ++epoch)
        CHECK(times.find(pipe, epoch).value().end == 10 * epoch + 3);
}
