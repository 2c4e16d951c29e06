// Random programs for a few vector cores, and the races in them as a naive reference finds them.
#pragma once

#include <cstdint>
#include <random>
#include <set>
#include <vector>

#include "davsim/site.h"
#include "tests/model/bench.h"

namespace davsim::test {

class RandomProgram {
public:
    static constexpr uint32_t kCores = 3;  // in two clusters
    static constexpr uint64_t kGmBytes = 1024;

    // Pairs of steps, the lower number first. A step's number is the line of its site.
    using Races = std::set<std::pair<uint32_t, uint32_t>>;

    RandomProgram(std::mt19937& random, uint32_t length);

    model::LaunchReport run(Bench& bench) const;

    // By building the whole happens-before graph, and comparing every two accesses byte by byte.
    Races races() const;
    // Drops steps until no race is left.
    void make_race_free();

private:
    enum class Kind {
        Load,
        Store,
        Vector,
        ScalarRead,
        ScalarWrite,
        Set,
        Wait,
        Barrier,
        BarrierAll,
        Signal,
        Await,
        Gone
    };

    struct Step {
        Kind kind;
        uint32_t core;
        isa::Pipe pipe;
        isa::Pipe peer = isa::Pipe::S;  // the other end of a flag
        uint32_t group = 0;             // a wait ends once the sets of its group have happened
        uint64_t to = 0, from = 0, bytes = 0;
    };

    void add_access(std::mt19937& random, uint32_t core);
    void play(const Bench& bench, const Step& step) const;
    bool directly_orders(const Step& earlier, const Step& later) const;
    static bool conflict(const Step& one, const Step& other);

    std::vector<Step> steps_;
    std::vector<isa::Site> sites_;
};

}  // namespace davsim::test
