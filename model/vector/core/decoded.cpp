#include "model/vector/core/decoded.h"

#include <bit>
#include <cstddef>
#include <cstring>
#include <optional>
#include <utility>

#include "isa/base/fault.h"

namespace davsim::model {
namespace {

// Gives the lowest that is free, so that a loop soon names its values alike in every iteration. Only code that has not
// been spilled needs more than a word of them.
class RegisterNumbers {
public:
    uint32_t take() {
        if (free_ == 0) return take_beyond();
        const int number = std::countr_zero(free_);
        free_ &= free_ - 1;
        return number;
    }

    void give_back(uint32_t number) {
        if (number >= kWord) return free_beyond_.push_back(number);
        if (number != RegisterName::kNone) free_ |= uint64_t{1} << number;
    }

private:
    static constexpr uint32_t kWord = 64;

    uint32_t take_beyond() {
        if (free_beyond_.empty()) return next_beyond_++;
        const uint32_t number = free_beyond_.back();
        free_beyond_.pop_back();
        return number;
    }

    uint64_t free_ = ~(uint64_t{1} << RegisterName::kNone);
    std::vector<uint32_t> free_beyond_;
    uint32_t next_beyond_ = kWord;
};

class Decoder {
public:
    Decoder(std::span<const isa::VectorInstruction> code, const VectorSettings& settings, Banks banks)
        : code_(code), settings_(settings), banks_(banks), decoded_(code.size()) {}

    std::vector<Decoded> run() && {
        for (uint32_t at = 0; at < code_.size(); ++at) {
            try {
                decode(at);
            } catch (isa::Fault& fault) {
                fault.instruction = at;
                throw;
            }
        }
        name_registers();
        link_loads();
        return std::move(decoded_);
    }

private:
    void decode(uint32_t at) {
        using enum Decoded::Kind;
        const isa::VectorInstruction& instruction = code_[at];
        const isa::VectorOpInfo& info = isa::info(instruction.op);
        Decoded& own = decoded_[at];
        switch (info.op_class) {
            case isa::VectorClass::Marker:
                own.kind = instruction.op == isa::VectorOp::LoopBegin ? LoopBegin : LoopNext;
                own.variant = instruction.variant;
                own.count = std::min<uint64_t>(instruction.scalar, UINT32_MAX);
                return;
            case isa::VectorClass::Barrier:
                own.kind = Barrier;
                own.variant = instruction.variant;
                return;
            case isa::VectorClass::Compute: own.kind = Compute; break;
            case isa::VectorClass::Load:
                own.kind = Load;
                loads_.push_back(at);
                find_banks(instruction, own);
                break;
            case isa::VectorClass::Store:
                own.kind = instruction.op == isa::VectorOp::ScalarStore ? ScalarStore : Store;
                find_banks(instruction, own);
                break;
        }
        own.timing_class = settings_.instructions.class_of(instruction);
        own.results = {RegisterName{.kind_bits = static_cast<uint32_t>(info.first_result)},
                       RegisterName{.kind_bits = static_cast<uint32_t>(info.second_result)}};
    }

    void find_banks(const isa::VectorInstruction& access, Decoded& own) {
        isa::VectorFootprint footprint = isa::footprint(access);
        // The bytes of a block that an unaligned store does not complete stay in its align register.
        if (own.is_store() && isa::info(access.op).first_result == isa::RegisterKind::Align)
            footprint.bytes -= footprint.bytes % isa::kBlockBytes;
        // All banks are alike, so they count from the first that the function uses.
        if (!origin_) origin_ = footprint.address - footprint.address % settings_.banks.row_bytes;
        footprint.address -= *origin_;
        const BankUse use = banks_ == Banks::Ideal ? BankUse{} : bank_use(footprint, own.is_store(), settings_.banks);
        own.banks = use.banks;
        own.bank_cycles = use.cycles;
    }

    // Walking backwards, a value takes a number at its last use and gives it back where it is produced.
    void name_registers() {
        RegisterNumbers numbers;
        for (uint32_t at = code_.size(); at-- > 0;) {
            Decoded& own = decoded_[at];
            if (own.kind < Decoded::Kind::Compute) continue;
            for (const RegisterName result : own.results) numbers.give_back(result.number);
            const std::array values = {code_[at].a, code_[at].b, code_[at].c, code_[at].mask};
            for (size_t operand = 0; operand < values.size(); ++operand) {
                const isa::Value value = values[operand];
                if (value == isa::kUnwritten) continue;
                RegisterName& result = decoded_[isa::producer_of(value)].results[value % 2];
                const bool is_last_use = result.number == RegisterName::kNone;
                if (is_last_use) result.number = numbers.take();
                own.operands[operand] = {result.number, result.kind_bits, is_last_use ? 1U : 0U};
            }
        }
    }

    void link_loads() {
        constexpr uint32_t kFree = UINT32_MAX;
        // A hash table of the latest load of each address, which is at most half full.
        const int bits = std::bit_width(loads_.size()) + 1;
        std::vector<uint32_t> latest(size_t{1} << bits, kFree);
        for (const uint32_t at : loads_) {
            const uint64_t address = code_[at].address;
            size_t place = address * 0x9E3779B97F4A7C15 >> (64 - bits);
            while (latest[place] != kFree && code_[latest[place]].address != address)
                place = (place + 1) & (latest.size() - 1);
            if (latest[place] != kFree) decoded_[at].count = at - latest[place];
            latest[place] = at;
        }
    }

    std::span<const isa::VectorInstruction> code_;
    const VectorSettings& settings_;
    Banks banks_;
    std::vector<Decoded> decoded_;
    std::vector<uint32_t> loads_;
    std::optional<uint64_t> origin_;
};

}  // namespace

std::vector<Decoded> decoded(std::span<const isa::VectorInstruction> code, const VectorSettings& settings,
                             Banks banks) {
    return Decoder(code, settings, banks).run();
}

uint32_t end_of_repetition(DecodedCode code, uint32_t begin, uint32_t period, uint32_t reach) {
    static_assert(offsetof(Decoded, count) + sizeof(Decoded::count) == sizeof(Decoded));
    const auto felt = [reach](const Decoded& each) {
        return each.kind == Decoded::Kind::Load && each.count >= reach ? 0 : each.count;
    };
    uint32_t at = begin;
    for (; at < code.size(); ++at) {
        const Decoded &one = code[at], &other = code[at - period];
        if (std::memcmp(&one, &other, offsetof(Decoded, count)) != 0 || felt(one) != felt(other)) break;
    }
    return at;
}

}  // namespace davsim::model
