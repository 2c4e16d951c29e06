// A kernel's shadow is a second copy of it, so that checking its values changes nothing that is counted or timed.
#include "tools/cc/pass/shadow.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "tools/cc/pass/steps.h"

namespace davsim::cc {
namespace {

using namespace llvm;

constexpr StringRef kShadowSuffix = ".shadow";
// None of these rewrites arithmetic, or makes a choice that the source does not.
constexpr const char* kKeepMeaning = "sroa,early-cse<memssa>,sroa,instsimplify,adce,simplifycfg<no-speculate-blocks>";
constexpr const char* kDropIdleCode = "sccp,instsimplify,early-cse,simplifycfg,adce,loop(loop-deletion),simplifycfg";

// The arguments of an isa::ShadowProgram.
enum ShadowArgument : unsigned { kRun, kService, kFrame, kRounds };

// Moves the body of `copy` into a function of the type isa::ShadowProgram.
Function& make_program(Function& copy, ArrayRef<uint64_t> sizes) {
    IRBuilder<> builder(copy.getContext());
    Type* pointer = builder.getPtrTy();
    auto* type = FunctionType::get(builder.getVoidTy(), {pointer, pointer, pointer, builder.getInt64Ty()}, false);
    Function& shadow =
        *Function::Create(type, GlobalValue::InternalLinkage, copy.getName() + ".program", copy.getParent());
    shadow.addFnAttrs(AttrBuilder(copy.getContext(), copy.getAttributes().getFnAttrs()));
    shadow.removeFnAttr(Attribute::NoUnwind);
    shadow.setSubprogram(copy.getSubprogram());
    copy.setSubprogram(nullptr);
    shadow.splice(shadow.begin(), &copy);
    builder.SetInsertPoint(&*shadow.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    for (const auto& [old, value] : zip_equal(copy.args(), ask_for_arguments(builder, copy, sizes)))
        old.replaceAllUsesWith(value);
    return shadow;
}

// A shadow has its own globals, as a block does.
void copy_globals(Function& shadow) {
    localise_globals(shadow);
    for (CallBase* call : instructions_of<CallBase>(shadow)) {
        if (!is_runtime_call(*call, "davsim_global")) continue;
        auto* variable = cast<GlobalVariable>(call->getArgOperand(1));
        AllocaInst* copy = IRBuilder<>(&shadow.getEntryBlock().front()).CreateAlloca(variable->getValueType());
        copy->setAlignment(std::max(copy->getAlign(), variable->getAlign().valueOrOne()));
        IRBuilder<>(call).CreateMemCpy(copy, Align(1), variable, Align(1), call->getArgOperand(2));
        call->replaceAllUsesWith(copy);
        call->eraseFromParent();
    }
}

// A shadow must not change these, and cannot know what they held when the kernel looked.
void stop_at_shared_globals(Function& shadow) {
    for (Instruction* use : uses_of_shared_globals(shadow)) {
        IRBuilder<> builder(llvm::isa<PHINode>(use) ? use->getParent()->getFirstNonPHI() : use);
        ask(builder, isa::ShadowCall::Stop);
    }
}

// Variables that are left in memory go into one frame, where their tags are easy to find.
Frame lay_out_frame(Function& shadow) {
    for (IntrinsicInst* call : instructions_of<IntrinsicInst>(shadow)) {
        if (call->isLifetimeStartOrEnd()) call->eraseFromParent();
    }
    Frame frame{shadow.getArg(kFrame), 0};
    for (AllocaInst* variable : instructions_of<AllocaInst>(shadow)) {
        IRBuilder<> builder(variable);
        const std::optional<TypeSize> size = variable->getAllocationSize(shadow.getDataLayout());
        if (!size) ask(builder, isa::ShadowCall::Stop);
        frame.bytes = alignTo(frame.bytes, variable->getAlign());
        variable->replaceAllUsesWith(builder.CreateConstGEP1_64(builder.getInt8Ty(), frame.start, frame.bytes));
        variable->eraseFromParent();
        frame.bytes += size.value_or(TypeSize::getFixed(0));
    }
    return frame;
}

// A kernel that was stopped may have been in a loop with no end, of which the optimiser may leave a dead end.
void limit_rounds(Function& shadow) {
    for (UnreachableInst* end : instructions_of<UnreachableInst>(shadow)) {
        IRBuilder<> builder(end);
        ask(builder, isa::ShadowCall::Stop);
    }
    SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> back_edges;
    FindFunctionBackedges(shadow, back_edges);
    const SmallPtrSet<const BasicBlock*, 16> heads(make_second_range(back_edges).begin(),
                                                   make_second_range(back_edges).end());
    IRBuilder<> builder(&shadow.getEntryBlock().front());
    Value* rounds = builder.CreateAlloca(builder.getInt64Ty());
    builder.CreateStore(shadow.getArg(kRounds), rounds);
    for (BasicBlock* block : SmallVector<BasicBlock*>(make_pointer_range(shadow))) {
        if (!heads.contains(block)) continue;
        Instruction* start = block->getFirstNonPHI();
        builder.SetInsertPoint(start);
        Value* left = builder.CreateSub(builder.CreateLoad(builder.getInt64Ty(), rounds), builder.getInt64(1));
        builder.CreateStore(left, rounds);
        builder.SetInsertPoint(SplitBlockAndInsertIfThen(builder.CreateIsNull(left), start, /*Unreachable=*/true));
        ask(builder, isa::ShadowCall::Stop);
    }
}

bool can_find_anything(Function& shadow) {
    return any_of(instructions(shadow), [](const Instruction& call) {
        if (!is_runtime_call(call, kShadowService)) return false;
        const auto what = static_cast<isa::ShadowCall>(cast<ConstantInt>(call.getOperand(2))->getZExtValue());
        return what == isa::ShadowCall::Declare || what == isa::ShadowCall::Wrap;
    });
}

}  // namespace

OwnCode::OwnCode(const Libraries& libraries)
    : library_folders_{installation() / "include/", installation() / "toolchain/", "/usr/include/", "/usr/lib/"} {
    for (const std::string& checkout : {libraries.pto, libraries.ascend_c}) {
        if (!checkout.starts_with('/')) continue;
        for (const char* part : {"/include/", "/impl/", "/pto/"}) library_folders_.push_back(checkout + part);
    }
}

bool OwnCode::holds(const DILocation* location) const {
    if (location == nullptr) return false;
    const std::string path = path_of(*location);
    return none_of(library_folders_, [&](const std::string& folder) { return path.starts_with(folder); });
}

std::vector<std::string> make_shadow_copies(std::vector<Function*> roots, Core core, const Libraries& libraries,
                                            Pipeline& pipeline) {
    std::erase_if(roots, [](const Function* root) { return !root->hasFnAttribute(kKernel); });
    const auto mark = [own = OwnCode(libraries)](Function& copy) {
        if (own.holds(location_of(copy))) {
            mark_values(copy);
        } else if (copy.getName().starts_with("_ZN7AscendC") || copy.getName().starts_with("_ZN3pto")) {
            mark_narrowed_parameters(copy);
        }
    };
    return make_device_copies(roots, core, /*auto_sync=*/false, pipeline, {kShadowSuffix.str(), mark});
}

void attach_shadow(Function& kernel, const Signature& signature, Pipeline& pipeline, Sites& sites) {
    std::vector<uint64_t> sizes;
    sizes.reserve(signature.pieces.size());
    for (const Piece& piece : signature.pieces)
        sizes.push_back(piece.by_address ? signature.parameters[piece.parameter].bytes : 0);
    Function& shadow = make_program(*kernel.getParent()->getFunction((kernel.getName() + kShadowSuffix).str()), sizes);

    place_on_chip_arrays(shadow);
    route_device_accesses(shadow);
    copy_globals(shadow);
    fold_marks(shadow);
    pipeline.run(shadow, kKeepMeaning);
    route_unknown_accesses(shadow);

    std::vector<Sink> sinks = find_sinks(shadow);
    // A guard stops the shadow, so each check must come before it.
    for (Sink& sink : sinks) {
        IRBuilder<> builder(sink.before);
        sink.before = builder.CreateIntrinsic(Intrinsic::donothing, {}, {});
    }
    guard_operations(shadow);
    const Frame frame = lay_out_frame(shadow);
    check_sinks(shadow, frame, sinks);
    stop_at_shared_globals(shadow);
    detach_from_chip(shadow, OwnCode(recorded_libraries(*shadow.getParent())));
    // A loop that checks nothing can go.
    shadow.addFnAttr(Attribute::MustProgress);
    pipeline.run(shadow, kDropIdleCode);
    if (!can_find_anything(shadow)) return shadow.eraseFromParent();

    limit_rounds(shadow);
    sites.fill_in(shadow);
    stripDebugInfo(shadow);  // or a breakpoint in the kernel would be met again here
    for (CallBase* call : instructions_of<CallBase>(shadow)) {
        if (is_runtime_call(*call)) call->setCalledOperand(shadow.getArg(kService));
    }
    // Optimising it would take longer than running it does.
    for (const auto hint : {Attribute::AlwaysInline, Attribute::OptimizeForSize, Attribute::MinSize})
        shadow.removeFnAttr(hint);
    shadow.addFnAttr(Attribute::NoInline);
    shadow.addFnAttr(Attribute::OptimizeNone);
    note_inputs(kernel, shadow, frame, sizes);
}

// A table may still mention a copy, but a shadow makes no calls.
void drop_shadow_copies(Module& module) {
    for (Function& copy : make_early_inc_range(module)) {
        if (!copy.getName().ends_with(kShadowSuffix)) continue;
        copy.replaceAllUsesWith(Constant::getNullValue(copy.getType()));
        copy.eraseFromParent();
    }
}

}  // namespace davsim::cc
