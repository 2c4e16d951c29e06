#include "model/vector/rewriting/rewriting.h"

#include <utility>

#include "model/vector/core/schedule.h"
#include "model/vector/rewriting/shared_loop.h"
#include "model/vector/rewriting/stored_values.h"

namespace davsim::model {
namespace {

using isa::Value;
using isa::VectorClass;
using isa::VectorInstruction;
using isa::VectorOp;

bool takes_scalar(VectorOp op) {
    using enum VectorOp;
    return std::ranges::count(std::array{Vadds, Vmuls, Vmaxs, Vmins, Vaxpy, Vdups, Vbr}, op) > 0;
}

class Writer {
public:
    // A value of an earlier loop is computed again if that takes at most `most_repeated` instructions.
    explicit Writer(size_t most_repeated)
        : most_repeated_(most_repeated), all_(append({.op = VectorOp::Pset, .type = isa::Type::U8})) {}

    void write(const SharedLoop& loop) {
        const std::vector<LoopForm>& calls = loop.calls();
        if (calls.empty()) return;
        std::vector<Renaming> names;
        names.reserve(calls.size());
        for (const LoopForm& call : calls) names.emplace_back(call.code);
        const auto write_each = [&](auto begin_of, auto end_of) {
            part_begin_ = code_.size();
            for (size_t at = 0; at < calls.size(); ++at) write(names[at], begin_of(calls[at]), end_of(calls[at]));
        };

        const size_t iterations = calls.front().iterations();
        offer_barrier();
        write_each([](const LoopForm&) { return 0; }, [](const LoopForm& call) { return call.starts.front(); });
        if (iterations > 1) loop_begin_ = isa::producer_of(append({.op = VectorOp::LoopBegin}));
        for (size_t number = 0; number < iterations; ++number) {
            write_each([&](const LoopForm& call) { return call.starts[number]; },
                       [&](const LoopForm& call) { return call.starts[number + 1]; });
            if (iterations > 1) append({.op = VectorOp::LoopNext, .scalar = 1});
        }
        loop_begin_.reset();
        write_each([](const LoopForm& call) { return call.starts.back(); },
                   [](const LoopForm& call) { return call.code.size(); });
        scalar_ = isa::kUnwritten;
    }

    // For a function that is too involved to share a loop.
    void copy(VectorCode function) {
        offer_barrier();
        Renaming names(function);
        for (uint32_t at = 0; at < function.size(); ++at) {
            const VectorInstruction instruction = names.renamed(at);
            const VectorClass kind = isa::info(instruction.op).op_class;
            if (kind == VectorClass::Load) need_stores(Reach::of(instruction, 1));
            if (kind == VectorClass::Store) stored_.add(Reach::of(instruction, 1), {size(), size(), 0});
            names.name_results(at, append(instruction));
        }
    }

    // The record does not say what scalar code made of the value, so a division stands for that.
    void read_scalar(uint64_t address) {
        constexpr isa::Type kType = isa::Type::F32;
        offer_barrier();
        part_begin_ = code_.size();
        const Value value = load({.op = VectorOp::Vlds,
                                  .type = kType,
                                  .variant = static_cast<uint8_t>(isa::LoadDistribution::BroadcastB32),
                                  .address = address},
                                 1);
        scalar_ = append({.op = VectorOp::Vdiv,
                          .type = kType,
                          .a = scalar_ != isa::kUnwritten ? scalar_ : value,
                          .b = value,
                          .mask = all_});
    }

    RegisterFunction finish(const IsReadLater& is_read_later, const VectorSettings& settings) && {
        for (const auto& [reach, store] : stored_.within({0, UINT64_MAX})) {
            if (is_read_later(reach.begin, reach.end - reach.begin)) needed_[store.at] = true;
        }
        std::vector<uint32_t> kept;
        for (uint32_t at = 0; at < code_.size(); ++at) {
            if (needed_[at]) kept.push_back(at);
        }
        return {.cycles = time_vector_function(reordered(code_, kept).instructions, settings).cycles,
                .has_barriers = last_barrier_ > 0,
                .computes_again = computes_again_};
    }

private:
    struct Store {
        uint32_t at;
        uint32_t part_begin;
        std::optional<uint32_t> loop_begin;  // without one, its value can wait in a register
    };

    uint32_t size() const { return code_.size(); }

    Value append(const VectorInstruction& instruction, bool needed = true) {
        code_.push_back(instruction);
        needed_.push_back(needed);
        return isa::result_of(code_.size() - 1);
    }

    // An instruction that the part has already is not repeated.
    Value compute(const VectorInstruction& instruction) {
        for (uint32_t at = part_begin_; at < code_.size(); ++at) {
            if (alike(code_[at], instruction)) return isa::result_of(at);
        }
        return append(instruction);
    }

    // It stays only if a load after it turns out to need it.
    void offer_barrier() {
        offered_barrier_ = size();
        append({.op = VectorOp::MemBar, .variant = isa::Barrier{isa::kVectorStore, isa::kVectorLoad}.encode()}, false);
    }

    void need_stores(Reach reach) {
        for (const auto& entry : stored_.within(reach)) {
            needed_[entry.store.at] = true;
            if (entry.store.at < last_barrier_ || entry.store.at > offered_barrier_) continue;
            last_barrier_ = offered_barrier_;
            needed_[last_barrier_] = true;
        }
    }

    void write(Renaming& names, uint32_t begin, uint32_t end) {
        const double share = active_share(names.code.subspan(begin, end - begin));
        for (uint32_t at = begin; at < end; ++at) {
            VectorInstruction instruction = names.renamed(at);
            const VectorClass kind = isa::info(instruction.op).op_class;
            if (kind == VectorClass::Load) {
                names.name_results(at, load(instruction, share));
            } else if (kind == VectorClass::Store) {
                stored_.add(Reach::of(instruction, share), {size(), part_begin_, loop_begin_});
                names.name_results(at, append(instruction, instruction.op != VectorOp::Vsts));
            } else if (instruction.op == VectorOp::Plt && share == 1) {
                names.name_results(at, all_);
            } else {
                if (takes_scalar(instruction.op)) instruction.b = scalar_;
                names.name_results(at, compute(instruction));
            }
        }
    }

    Value load(const VectorInstruction& instruction, double share) {
        const Reach reach = Reach::of(instruction, share);
        const Store* store = stored_.at(instruction.address);
        // Values that were stored one by one are gathered through UB.
        if (store != nullptr && (store->loop_begin || stored_.within(reach).size() == 1)) {
            if (const std::optional<Value> value = from_register(instruction, *store)) return *value;
        }
        need_stores(reach);
        return compute(instruction);
    }

    std::optional<Value> from_register(const VectorInstruction& load, const Store& from) {
        const VectorInstruction store = code_[from.at];
        if (load.op != VectorOp::Vlds || store.op != VectorOp::Vsts) return std::nullopt;
        if (!from.loop_begin) {
            const bool broadcasts = isa::footprint(load).bytes <= isa::kBlockBytes;
            return broadcasts ? compute({.op = VectorOp::Vdup, .type = load.type, .a = store.a, .mask = all_})
                              : store.a;
        }
        if (!undoes(load, store)) return std::nullopt;
        if (from.at >= part_begin_) return store.a;
        size_t budget = most_repeated_;
        return is_cheap(store.a, from, budget) ? std::optional(compute_again(store.a, from)) : std::nullopt;
    }

    // Whether the value follows from what stands before its loop by at most `budget` instructions of its iteration.
    bool is_cheap(Value value, const Store& from, size_t& budget) const {
        if (value < isa::result_of(from.loop_begin.value_or(0))) return true;
        if (value < isa::result_of(from.part_begin)) return false;
        const VectorInstruction& instruction = code_[isa::producer_of(value)];
        if (instruction.op == VectorOp::Plt) return true;
        return budget-- > 0 && std::ranges::all_of(kOperandFields, [&](auto field) {
                   return is_cheap(instruction.*field, from, budget);
               });
    }

    Value compute_again(Value value, const Store& from) {
        if (value < isa::result_of(from.part_begin)) return value;
        computes_again_ = true;
        VectorInstruction instruction = code_[isa::producer_of(value)];
        for (const auto field : kOperandFields) instruction.*field = compute_again(instruction.*field, from);
        return compute(instruction) + value % 2;
    }

    size_t most_repeated_;
    std::vector<VectorInstruction> code_;
    std::vector<bool> needed_;
    Value all_;                       // a mask of every lane
    Value scalar_ = isa::kUnwritten;  // what scalar code has made for the next loop
    StoredValues<Store> stored_;
    uint32_t part_begin_ = 0;  // of the prologue, iteration or epilogue that is being written
    std::optional<uint32_t> loop_begin_;
    uint32_t offered_barrier_ = 0, last_barrier_ = 0;
    bool computes_again_ = false;
};

// A barrier and the buffer behind it are worth the author's trouble only if they gain 5%.
Cycles cost_of(const RegisterFunction& function) { return function.cycles * (function.has_barriers ? 105 : 100); }

// Gives the number of loops in the source.
uint32_t write_calls(Writer& writer, std::span<const TensorCall> calls) {
    SharedLoop loop;
    uint32_t loops = 0;
    bool repeats = false;
    const auto end_loop = [&] {
        if (!repeats && !loop.calls().empty() && loop.calls().front().iterations() > 1) ++loops;
        writer.write(std::exchange(loop, {}));
    };
    const auto add = [&](const LoopForm& form) {
        if (loop.add(form)) return;
        end_loop();
        loop.add(form);
    };

    for (const TensorCall& call : calls) {
        if (call.starts_iteration || !call.scalar_reads.empty()) end_loop();
        repeats |= call.starts_iteration;
        for (const uint64_t address : call.scalar_reads) writer.read_scalar(address);
        if (const std::optional<LoopForm> reduction = LoopForm::of_reduction(call.functions)) {
            add(*reduction);
            continue;
        }
        for (const VectorCode function : call.functions) {
            if (const std::optional<LoopForm> form = LoopForm::of(function)) {
                add(*form);
                continue;
            }
            end_loop();
            writer.copy(function);
            if (!repeats) ++loops;
        }
    }
    end_loop();
    return loops;
}

}  // namespace

RegisterFunction as_register_function(std::span<const TensorCall> calls, const IsReadLater& is_read_later,
                                      const VectorSettings& settings) {
    std::optional<RegisterFunction> best;
    // Nothing, a load with its conversion, or a little more.
    for (const size_t most_repeated : {0, 2, 4}) {
        Writer writer(most_repeated);
        const uint32_t loops = write_calls(writer, calls);
        RegisterFunction function = std::move(writer).finish(is_read_later, settings);
        function.loops = loops;
        if (!best || cost_of(function) < cost_of(*best)) best = function;
        if (most_repeated == 0 && !function.has_barriers) break;
    }
    return *best;
}

}  // namespace davsim::model
