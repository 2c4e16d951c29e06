// Finds where a value that has wrapped, or was never set, would do harm.
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

#include "tools/cc/pass/shadow.h"

namespace davsim::cc {
namespace {

using namespace llvm;
using isa::Grade;
using isa::ValueUse;

// Of davsim_issue, after the site, the op and the count.
constexpr unsigned kFirstWord = 3;

template <typename Enum>
bool is_one_of(const Value* value, std::initializer_list<Enum> choices) {
    const auto* number = dyn_cast<ConstantInt>(value);
    // The first word of a vector instruction starts with its op, and the cast drops the rest.
    return number != nullptr && is_contained(choices, static_cast<Enum>(number->getZExtValue()));
}

bool shapes_transfers(const Value* special_register) {
    using enum isa::SpecialRegister;
    return is_one_of(special_register,
                     {LoadLoopSize, LoadLoop1Stride, LoadLoop2Stride, StoreLoopSize, StoreLoop1Stride, StoreLoop2Stride,
                      L1LoopSize, L1Loop1Stride, L1Loop2Stride, NzLayout, FractalStride, FixpipeLoop, FixpipeChannel,
                      NdLoop0Stride, NdLoop1Stride, NdLoop2Stride, NdLoop3Stride, NdLoop4Stride, NdPadCounts});
}

class SinkFinder {
public:
    explicit SinkFinder(Function& function) : loops_(DominatorTree(function)) {
        for (Instruction& instruction : instructions(function)) visit(instruction);
    }

    std::vector<Sink> take() { return std::move(sinks_); }

private:
    void visit(Instruction& at) {
        const auto operand = [&](unsigned index) { return at.getOperand(index); };
        if (is_runtime_call(at, "davsim_issue")) {
            visit_issue(cast<CallBase>(at));
        } else if (is_runtime_call(at, "davsim_vector")) {
            using enum isa::VectorOp;
            add(at, ValueUse::Transfer, {operand(5)});
            add(at, is_one_of(operand(1), {Plt, Vsldb, Vsstb}) ? ValueUse::Transfer : ValueUse::Operand, {operand(4)});
        } else if (is_runtime_call(at, "davsim_move")) {
            add(at, ValueUse::ScalarAddress, {operand(2), operand(4), operand(5)});
        } else if (is_runtime_call(at, "davsim_fill")) {
            add(at, ValueUse::ScalarAddress, {operand(2), operand(4)});
        } else if (is_runtime_call(at, "davsim_atomic")) {
            add(at, ValueUse::ScalarAddress, {operand(2)});
        } else if (auto* update = dyn_cast<AtomicRMWInst>(&at)) {
            add(at, ValueUse::Stored, {update->getValOperand()});
        } else if (Value* pointer = getLoadStorePointerOperand(&at)) {
            add(at, ValueUse::ScalarAddress, {pointer});
        } else if (auto* block = dyn_cast<MemIntrinsic>(&at)) {
            add(at, ValueUse::ScalarAddress, {block->getRawDest(), block->getLength()});
            if (auto* move = dyn_cast<MemTransferInst>(block)) add(at, ValueUse::ScalarAddress, {move->getRawSource()});
        } else if (llvm::isa<SwitchInst>(at) || (llvm::isa<BranchInst>(at) && cast<BranchInst>(at).isConditional())) {
            visit_branch(at, operand(0));
        }
    }

    void visit_issue(CallBase& call) {
        using enum isa::ScalarOp;
        SmallVector<Value*> words(drop_begin(call.args(), kFirstWord));
        if (issues(call, FillL1)) add(call, ValueUse::Operand, {words.pop_back_val()});
        const bool transfers =
            issues(call, WriteRegister)
                ? shapes_transfers(words.front())
                : !is_one_of(call.getArgOperand(1), {SetFlag, WaitFlag, GetBuffer, ReleaseBuffer, SetCrossCore,
                                                     WaitCrossCore, SetIntraBlock, WaitIntraBlock});
        add(call, transfers ? ValueUse::Transfer : ValueUse::Operand, words);
    }

    void visit_branch(Instruction& branch, Value* condition) {
        add(branch, ValueUse::Branch, {condition});
        const Loop* loop = loops_.getLoopFor(branch.getParent());
        const auto* test = dyn_cast<ICmpInst>(condition);
        if (loop != nullptr && loop->isLoopExiting(branch.getParent()) && test != nullptr && test->isRelational())
            add(branch, ValueUse::LoopBound, {test->getOperand(0), test->getOperand(1)});
    }

    // A loop may count down past zero on purpose.
    static Grade least_harmful(ValueUse use) {
        if (use == ValueUse::Transfer || use == ValueUse::ScalarAddress) return Grade::Negative;
        return use == ValueUse::LoopBound ? Grade::Wrapped : Grade::Unset;
    }

    void add(Instruction& at, ValueUse use, ArrayRef<Value*> values) {
        Sink sink{&at, use, least_harmful(use), {}};
        copy_if(values, std::back_inserter(sink.values),
                [](const Value* value) { return llvm::isa<Instruction>(value) && !llvm::isa<AllocaInst>(value); });
        if (!sink.values.empty()) sinks_.push_back(std::move(sink));
    }

    LoopInfo loops_;
    std::vector<Sink> sinks_;
};

}  // namespace

std::vector<Sink> find_sinks(Function& function) { return SinkFinder(function).take(); }

}  // namespace davsim::cc
