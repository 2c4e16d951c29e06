// Runs programs on the model with round figures, so that a test can work out its cycles by hand.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "davsim/encoding.h"
#include "davsim/site.h"
#include "model/observers/launch_watch.h"

namespace davsim::test {

// The one that a process may have, with these settings until the next call.
model::Simulator& simulator_for(const model::Settings& settings, const model::GlobalMemory& gm);

// Blocks start at cycle 0, issuing is free, a copy moves 32 bytes a cycle and ends 100 later, and a flag takes 1.
// A cross-core flag takes 50 more, or 5 in mode 4.
class Bench {
public:
    explicit Bench(const std::vector<std::string>& overrides = {});

    model::LaunchReport run(const std::function<void()>& program, uint32_t blocks = 1);
    // Each block has a cube core and two vector cores.
    model::LaunchReport run_mixed(const std::function<void()>& cube, const std::function<void()>& vector,
                                  uint32_t blocks = 1);
    // Submits them all before any starts.
    std::vector<model::LaunchReport> run_together(std::vector<model::Launch> launches);
    // Of a run that must have no findings.
    model::Cycles cycles(const std::function<void()>& program, uint32_t blocks = 1);

    model::Checks checks;  // none, unless a test chooses some
    model::Effects effects = model::Effects::All;
    bool profiles = false;  // with advice

    std::byte* gm() const { return buffer_; }

    // As the host does, for the first bytes of GM.
    void maintain_l2(model::CacheUpkeep upkeep, uint64_t bytes) const;

    // What a program may do.
    void load(uint64_t ub, uint64_t bytes, uint64_t gm_offset = 0) const;
    void store(uint64_t ub, uint64_t bytes, uint64_t gm_offset = 0) const;
    std::byte read_gm(uint64_t offset) const;
    static std::byte read_ub(uint64_t address);
    static void write_ub(uint64_t address, std::byte value);
    // Copies the first `bytes` bytes of a register's worth, in a vector function.
    static void vector_copy(uint64_t to, uint64_t from, uint64_t bytes);
    // Of a register of words, whose indices are at `indices`.
    static void gather(uint64_t to, uint64_t indices);
    // What follows is issued from there.
    static void go_to(const isa::Site* site);
    static void set(isa::Pipe from, isa::Pipe to, uint64_t id = 0);
    static void wait(isa::Pipe from, isa::Pipe to, uint64_t id = 0);
    static void signal(uint64_t mode, isa::Pipe pipe, uint64_t id);
    static void await(uint64_t mode, isa::Pipe pipe, uint64_t id);
    static void barrier(isa::Pipe pipe);
    static void work(uint64_t scalar_ops);
    static void vector_function();
    static uint64_t issue(isa::ScalarOp op, const std::vector<uint64_t>& operands);
    static uint64_t block();
    static uint64_t sub_block();
    // The scalar unit's own time.
    static model::Cycles clock();

private:
    model::Settings settings_;
    model::GlobalMemory memory_;
    std::byte* buffer_;
    std::vector<model::RegisteredCheck> registered_checks_ = model::make_checks();
};

}  // namespace davsim::test
