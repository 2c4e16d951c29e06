// Random functions of loops, whose iterations are alike but for their addresses and scalars.
#pragma once

#include <array>
#include <functional>
#include <random>

#include "tests/model/vector/recording.h"

namespace davsim::test {

class RandomLoops {
public:
    // The seed alone decides the instructions. `shift` moves all addresses, and `salt` changes the scalars.
    explicit RandomLoops(uint32_t seed, uint64_t shift = 0, uint64_t salt = 0)
        : random_(seed), shift_(shift), salt_(salt) {
        code.pset();
        for (Value& each : registers_) each = code.load(shift_ + 32 * below(64));
        for (uint32_t loops = 1 + below(2); loops > 0; --loops) loop(below(3) == 0)(0);
        for (const Value each : registers_) code.store(shift_ + kOutput, each);
    }

    Recording code;

private:
    // Records something, given the offset that the loops around it have reached.
    using Statement = std::function<void(uint64_t offset)>;

    uint32_t below(uint32_t count) { return random_() % count; }

    Statement loop(bool holds_another) {
        std::vector<Statement> body;
        for (uint32_t count = 1 + below(holds_another ? 4 : 14); count > 0; --count) body.push_back(statement());
        if (holds_another) body.insert(body.begin() + below(body.size()), loop(false));
        const uint32_t iterations = 1 + below(holds_another ? 24 : below(2) == 0 ? 12 : 160);
        const uint32_t unroll = below(4) == 0 ? 2 + below(3) : 1;
        // Sometimes one iteration is unlike the rest.
        const uint64_t odd_one = below(4) == 0 ? below(iterations) : iterations;
        return [=, this, extra = statement()](uint64_t outer) {
            const auto iteration = [&](uint64_t offset) {
                for (const Statement& each : body) each(4 * outer + offset);
                if (offset == odd_one * isa::kRegisterBytes) extra(offset);
            };
            code.loop(iterations, iteration, unroll);
        };
    }

    // Buffers are few, so that loads often meet at one address.
    std::function<uint64_t(uint64_t)> address() {
        constexpr std::array<uint64_t, 7> kEighths = {8, 8, 8, 16, 0, 1, 4};
        const uint64_t base = shift_ + 256 * below(4) + 32 * below(2), step = kEighths[below(kEighths.size())];
        const uint64_t ring = below(6) == 0 ? 256 * (2 + below(40)) : UINT64_MAX;
        return [=](uint64_t offset) { return base + offset % ring * step / 8; };
    }

    Statement statement() {
        using enum VectorOp;
        constexpr std::array kComputations = {Vadd, Vadd, Vmul, Vmuls, Vadds, Vexp, Vdiv, Vmax};
        Value *to = &registers_[below(registers_.size())], *a = &registers_[below(registers_.size())],
              *b = &registers_[below(registers_.size())];
        const auto place = address();
        const uint32_t choice = below(64);
        switch (below(16)) {
            case 0:
            case 1:
            case 2:
            case 3: return [=, this](uint64_t offset) { *to = code.load(place(offset)); };
            case 4:
            case 5:
            case 6: return [=, this](uint64_t offset) { code.store(place(offset), *a); };
            case 7: return [=, this](uint64_t offset) { *a = (*to = code.load_pair(place(offset))) + 1; };
            case 8: return [=, this](uint64_t offset) { code.strided(Vsstb, place(offset), choice % 9, *a); };
            case 9:
                if (choice >= 32) return [this](uint64_t offset) { code.plt(salt_ + 100'000 - offset); };
                return [=, this](uint64_t) {
                    code.mem_bar(choice % 2 == 0 ? isa::kVectorLoad : isa::kVectorStore,
                                 choice % 4 < 2 ? isa::kVectorLoad : isa::kVectorStore);
                };
            case 10: return [=, this](uint64_t) { *a = (*to = code.compute(Vintlv, *a, *b)) + 1; };
            default:
                return [=, this](uint64_t) {
                    *to = code.compute(kComputations[choice % kComputations.size()], *a, *b);
                    code.instructions.back().scalar = salt_ + choice;
                };
        }
    }

    std::mt19937 random_;
    uint64_t shift_, salt_;
    std::array<Value, 5> registers_{};
};

}  // namespace davsim::test
