// Takes the copies of SIMT code through their steps, and joins them to the scalar code that starts them.
#include <llvm/Analysis/ValueTracking.h>

#include "tools/cc/pass/threads.h"
#include "tools/cc/rules/rules.h"

namespace davsim::cc {
namespace {

using namespace llvm;

// These stand in for the vendor's optimiser. The first may drop an access that repeats another, but joins none from
// two lines, since findings name lines. Work is counted after the second, so changing either changes cycles.
constexpr const char* kBeforeRouting =
    "early-cse<memssa>,instsimplify,simplifycfg<no-speculate-blocks>,loop(loop-rotate),"
    "loop-unroll<O3;no-partial;no-runtime;no-peeling;no-upperbound>,sroa,early-cse<memssa>,adce";
constexpr const char* kAfterRouting =
    "sroa,instcombine<no-verify-fixpoint>,simplifycfg,reassociate,loop-mssa(licm),early-cse<memssa>,"
    "instcombine<no-verify-fixpoint>,div-rem-pairs,adce,simplifycfg,fix-irreducible,loop-simplify";

constexpr const char* kStackBytes = "davsim.stack_bytes";
constexpr uint32_t kDefaultThreads = 1024, kThreadsOfCore = 2048, kRegistersOfThread = 128;
constexpr uint32_t kRegistersOfCore = 32768;

bool check_limits(const Function& entry) {
    const auto is_outside = [&](const char* limit, uint64_t most) {
        return entry.hasFnAttribute(limit) && entry.getFnAttributeAsParsedInteger(limit) - 1 >= most;
    };
    const char* problem = nullptr;
    if (entry.hasFnAttribute(kMostThreads) && entry.hasFnAttribute(kMostRegisters))
        problem = "a function cannot have both __launch_bounds__ and __maxnreg__";
    if (is_outside(kMostThreads, kThreadsOfCore)) problem = "__launch_bounds__ takes 1 to 2048 threads";
    if (is_outside(kMostRegisters, kRegistersOfThread)) problem = "__maxnreg__ takes 1 to 128 registers";
    if (problem != nullptr) print_error(definition_of(entry), problem);
    return problem == nullptr;
}

bool reads_thread_state(const Instruction& instruction) {
    return any_of(instruction.operands(), [](const Value* operand) {
        return operand->getType()->isPointerTy() && getUnderlyingObject(operand)->getName() == kThreadState;
    });
}

// The library's mathematics does not.
bool needs_thread(const Instruction& instruction) {
    const auto names = {"davsim_thread_atomic", "davsim_thread_warp", "davsim_thread_sync", "davsim_thread_clock",
                        "davsim_thread_space"};
    return any_of(names, [&](const char* name) { return is_runtime_call(instruction, name); });
}

void mark_thread_state_invariant(Function& function) {
    for (LoadInst* load : instructions_of<LoadInst>(function)) {
        if (reads_thread_state(*load))
            load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(load->getContext(), {}));
    }
}

void print_usage(const Function& entry, uint32_t registers, uint32_t stack_bytes) {
    const DILocation* definition = definition_of(entry);
    if (definition == nullptr) return;
    errs() << definition->getFilename() << ':' << definition->getLine() << ": note: each thread of '"
           << definition->getScope()->getSubprogram()->getName() << "' keeps up to " << registers
           << " registers live, by davsim's estimate, and has " << stack_bytes << " bytes of variables on its stack\n";
}

}  // namespace

bool instrument_threads(Function& function, const DeviceOptions& options, Pipeline& pipeline, Sites& sites) {
    const bool is_entry = function.hasFnAttribute(kThreadEntry);
    if (is_entry && !check_limits(function)) return false;
    mark_thread_state_invariant(function);
    pipeline.run(function, kBeforeRouting);
    route_thread_accesses(function);
    pipeline.run(function, kAfterRouting);
    if (const std::optional<FrameError> error = check_frame(function)) {
        print_error(error->location != nullptr ? error->location : definition_of(function), error->message);
        return false;
    }

    // Counting comes before the rest, whose instructions are davsim's and not the kernel's.
    const Steps steps = describe_steps(function, sites);
    const uint32_t stack_bytes = count_stack_bytes(function);
    function.addFnAttr(kStackBytes, std::to_string(stack_bytes));
    if (is_entry && options.prints_usage) print_usage(function, steps.live_registers, stack_bytes);

    complete_thread_accesses(function);
    settle_floats(function);
    if (is_entry) report_progress(function);
    guard_operations(function);
    // A whole kernel has no scalar code, and so no variables that are a core's own.
    if (!options.simt_kernels) localise_globals(function);
    bracket_calls(function);
    zero_unset_values(function);
    sites.fill_in(function);

    IRBuilder<> builder(function.getContext());
    const FunctionCallee step =
        function.getParent()->getOrInsertFunction("davsim_thread_step", builder.getVoidTy(), builder.getPtrTy());
    for (const auto& [block, description] : steps.blocks) {
        builder.SetInsertPoint(block, block->getFirstNonPHIOrDbgOrAlloca());
        builder.CreateCall(step, {description});
    }
    // The pragmas have had their effect, and the host's optimiser would only follow them again.
    for (BasicBlock& block : function) block.getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
    return true;
}

void mark_kernel_entry(Function& copy, const Signature& signature) {
    copy.addFnAttr(kThreadEntry);
    for (const auto& [piece, argument] : zip_equal(signature.pieces, copy.args())) {
        if (!argument.getType()->isPointerTy()) continue;
        argument.addAttr(Attribute::get(copy.getContext(), piece.by_address ? kLeadsToArguments : kLeadsToGm));
    }
}

Constant* describe_threads(Function& entry, const Function& copy, Sites& sites) {
    IRBuilder<> builder(entry.getContext());
    const auto number = [&](const char* name) { return builder.getInt32(copy.getFnAttributeAsParsedInteger(name)); };
    return sites.constant(ConstantStruct::getAnon({&entry, sites.site(definition_of(copy)), number(kMostThreads),
                                                   number(kMostRegisters), number(kStackBytes)}),
                          "davsim.threads");
}

uint32_t most_threads_of(const Function& entry) {
    if (!entry.hasFnAttribute(kMostRegisters))
        return entry.getFnAttributeAsParsedInteger(kMostThreads, kDefaultThreads);
    const uint32_t registers = bit_ceil(entry.getFnAttributeAsParsedInteger(kMostRegisters));
    return std::min(kRegistersOfCore / registers, kThreadsOfCore);
}

void read_block_place_from_registers(Function& function) {
    Module& module = *function.getParent();
    if (module.getNamedValue(kThreadState) == nullptr) return;
    for (LoadInst* load : instructions_of<LoadInst>(function)) {
        int64_t offset = 0;
        const Value* base = GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset, module.getDataLayout());
        if (base->getName() != kThreadState || !load->getType()->isIntegerTy(32)) continue;
        const uint64_t in_index = offset - offsetof(isa::ThreadState, block_index);
        const uint64_t in_size = offset - offsetof(isa::ThreadState, grid_size);
        const bool is_size = in_size < sizeof(isa::Dim3);
        if (!is_size && in_index >= sizeof(isa::Dim3)) continue;

        IRBuilder<> builder(load);
        Value* value = builder.getInt32(is_size ? 1 : 0);
        if (in_index == 0 || in_size == 0) {
            const auto name = is_size ? isa::SpecialRegister::BlockCount : isa::SpecialRegister::BlockIndex;
            auto* type = FunctionType::get(builder.getInt64Ty(),
                                           {builder.getPtrTy(), builder.getInt16Ty(), builder.getInt32Ty()}, true);
            CallInst* read = builder.CreateCall(module.getOrInsertFunction("davsim_issue", type),
                                                {ConstantPointerNull::get(builder.getPtrTy()),
                                                 builder.getInt16(static_cast<uint16_t>(isa::ScalarOp::ReadRegister)),
                                                 builder.getInt32(1), builder.getInt64(static_cast<uint64_t>(name))});
            read->addParamAttr(1, Attribute::ZExt);
            read->setCannotMerge();
            value = builder.CreateTrunc(read, load->getType());
        }
        load->replaceAllUsesWith(value);
        load->eraseFromParent();
    }
}

void start_threads(Function& starter, Sites& sites) {
    DenseMap<Function*, Constant*> described;
    for (CallBase* start : instructions_of<CallBase>(starter)) {
        if (!is_runtime_call(*start, kStartThreads)) continue;
        IRBuilder<> builder(start);
        auto& entry = *cast<Function>(start->getArgOperand(kStartedEntry));
        if (entry.hasFnAttribute(kThreadEntry)) {
            Constant*& function = described[&entry];
            if (function == nullptr) function = describe_threads(entry, entry, sites);
            std::vector<Value*> operands{function};
            append_range(operands, drop_begin(start->args(), kStartedThreads));
            call_runtime(builder, "davsim_threads_call", operands);
        } else {
            call_unsupported(builder, "a SIMT function on a cube core, which has no threads");
        }
        start->eraseFromParent();
    }
}

bool check_scalar_code(Function& function) {
    for (const Instruction& instruction : instructions(function)) {
        const auto* call = dyn_cast<CallBase>(&instruction);
        const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
        if (callee != nullptr && callee->hasFnAttribute(kSimtFunction)) {
            print_error(call->getDebugLoc(),
                        "a __simt_vf__ function needs threads; start it with asc_vf_call<function>(dim3(count), ...)");
            return false;
        }
        if (reads_thread_state(instruction) || needs_thread(instruction)) {
            print_error(instruction.getDebugLoc() ? instruction.getDebugLoc().get() : location_of(function),
                        "only SIMT code has threads; move this into a __simt_vf__ function, or compile a whole SIMT "
                        "kernel with --enable-simt");
            return false;
        }
    }
    return true;
}

}  // namespace davsim::cc
