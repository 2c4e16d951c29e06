// Sends a thread's accesses to GM and UB through the model, each as wide as the chip's would be.
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/LowerMemIntrinsics.h>

#include "tools/cc/pass/threads.h"

namespace davsim::cc {
namespace {

using namespace llvm;
using isa::Space;

constexpr uint64_t kWidestAccess = 16;
constexpr uint64_t kMostPieces = 64;  // a longer copy is a loop over bytes

// While the optimiser runs, an access is one call that it cannot take apart: a load gives its value, and a store takes
// it.
constexpr StringRef kPendingAccess = "davsim_pending_access.";
enum AccessOperand : unsigned { kAccessForm = 1, kAccessAddress, kAccessValue };
constexpr unsigned kAtomicSpace = 4;  // among the operands of davsim_thread_atomic

bool is_pending_access(const Instruction& call) {
    return is_runtime_call(call) && cast<CallBase>(call).getCalledFunction()->getName().starts_with(kPendingAccess);
}

Space space_in_type(const Value& pointer) { return static_cast<Space>(pointer.getType()->getPointerAddressSpace()); }

Space space_of_origin(const Value* origin) {
    using namespace PatternMatch;
    if (space_in_type(*origin) >= Space::UB) return space_in_type(*origin);
    if (llvm::isa<AllocaInst, GlobalValue>(origin)) return Space::Local;
    if (const auto* argument = dyn_cast<Argument>(origin)) {
        const AttributeSet marks = argument->getParent()->getAttributes().getParamAttrs(argument->getArgNo());
        if (argument->hasByValAttr() || marks.hasAttribute(kLeadsToArguments)) return Space::Local;
        if (marks.hasAttribute(kLeadsToGm)) return Space::GM;
    }
    uint64_t address = 0;
    if (match(origin, m_IntToPtr(m_ConstantInt(address))) && address - isa::kUbWindow < isa::kUbWindowBytes)
        return Space::UB;
    return space_in_type(*origin);
}

bool is_shared(const Value* pointer) { return space_in_thread(pointer) != Space::Local; }

Value* bits_in_word(IRBuilder<>& builder, Value* value) {
    const uint64_t bits = builder.GetInsertBlock()->getDataLayout().getTypeSizeInBits(value->getType());
    if (bits > 64)
        return builder.CreateAddReduce(
            builder.CreateBitCast(value, FixedVectorType::get(builder.getInt64Ty(), bits / 64)));
    return builder.CreateZExt(builder.CreateBitOrPointerCast(value, builder.getIntNTy(bits)), builder.getInt64Ty());
}

// Calls `visit` with the offset, the type and the alignment of each access that covers the bytes.
void for_each_piece(IRBuilder<>& builder, uint64_t bytes, Align alignment,
                    function_ref<void(uint64_t, Type*, Align)> visit) {
    for (uint64_t offset = 0, size = 0; offset < bytes; offset += size) {
        size = std::min({alignment.value(), kWidestAccess, bit_floor(bytes - offset)});
        visit(offset, builder.getIntNTy(8 * size), Align(size));
    }
}

Value* byte_at(IRBuilder<>& builder, Value* start, uint64_t offset) {
    return builder.CreateConstGEP1_64(builder.getInt8Ty(), start, offset);
}

// The thread's own end may be less aligned. All is read before anything is written, since the ends may overlap.
void copy_in_pieces(IRBuilder<>& builder, Value* to, Value* from, uint64_t bytes, Align alignment, bool is_volatile) {
    std::vector<std::pair<uint64_t, Value*>> pieces;
    for_each_piece(builder, bytes, alignment, [&](uint64_t offset, Type* type, Align own) {
        const bool shared = is_shared(from);
        pieces.emplace_back(offset, builder.CreateAlignedLoad(type, byte_at(builder, from, offset),
                                                              shared ? own : Align(1), is_volatile && shared));
    });
    const bool shared = is_shared(to);
    for (const auto& [offset, piece] : pieces) {
        const Align own(shared ? piece->getType()->getIntegerBitWidth() / 8 : 1);
        builder.CreateAlignedStore(piece, byte_at(builder, to, offset), own, is_volatile && shared);
    }
}

void split_block_access(MemIntrinsic& block) {
    auto* transfer = dyn_cast<MemTransferInst>(&block);
    const bool reads = transfer != nullptr && is_shared(transfer->getRawSource());
    const bool writes = is_shared(block.getRawDest());
    if (!reads && !writes) return;
    const Align alignment = std::min(reads ? transfer->getSourceAlign().valueOrOne() : Align(kWidestAccess),
                                     writes ? block.getDestAlign().valueOrOne() : Align(kWidestAccess));
    const auto* length = dyn_cast<ConstantInt>(block.getLength());
    const TargetTransformInfo no_target(block.getDataLayout());
    IRBuilder<> builder(&block);
    if (length != nullptr && length->getZExtValue() <= kMostPieces * alignment.value()) {
        if (transfer != nullptr) {
            copy_in_pieces(builder, block.getRawDest(), transfer->getRawSource(), length->getZExtValue(), alignment,
                           block.isVolatile());
        } else {
            for_each_piece(builder, length->getZExtValue(), alignment, [&](uint64_t offset, Type* type, Align own) {
                Value* ones = builder.getInt(APInt::getSplat(type->getIntegerBitWidth(), APInt(8, 1)));
                Value* pattern = builder.CreateMul(builder.CreateZExt(cast<MemSetInst>(block).getValue(), type), ones);
                builder.CreateAlignedStore(pattern, byte_at(builder, block.getRawDest(), offset), own);
            });
        }
    } else if (auto* fill = dyn_cast<MemSetInst>(&block)) {
        expandMemSetAsLoop(fill);
    } else if (auto* copy = dyn_cast<MemCpyInst>(&block)) {
        expandMemCpyAsLoop(copy, no_target);
    } else if (!expandMemMoveAsLoop(cast<MemMoveInst>(&block), no_target)) {
        call_unsupported(builder, "memmove from one address space to another in SIMT code");
    }
    block.eraseFromParent();
}

// The chip's accesses have a power of two of bytes, and are aligned to it.
void split_odd_access(Instruction& access) {
    Value* pointer = getLoadStorePointerOperand(&access);
    Type* type = getLoadStoreType(&access);
    const uint64_t bytes = access.getDataLayout().getTypeStoreSize(type);
    const Align alignment = getLoadStoreAlignment(&access);
    const bool is_whole = !type->isAggregateType() && has_single_bit(bytes) && bytes <= 2 * kWidestAccess &&
                          alignment >= std::min(bytes, kWidestAccess);
    if (is_whole || !is_shared(pointer)) return;
    Value* staging = IRBuilder<>(&access.getFunction()->getEntryBlock().front()).CreateAlloca(type);
    IRBuilder<> builder(&access);
    if (auto* store = dyn_cast<StoreInst>(&access)) {
        builder.CreateStore(store->getValueOperand(), staging);
        copy_in_pieces(builder, pointer, staging, bytes, alignment, access.isVolatile());
    } else {
        copy_in_pieces(builder, staging, pointer, bytes, alignment, access.isVolatile());
        access.replaceAllUsesWith(builder.CreateLoad(type, staging));
    }
    access.eraseFromParent();
}

void route_access(Instruction& access) {
    Value* pointer = getLoadStorePointerOperand(&access);
    const Space space = space_in_thread(pointer);
    if (space == Space::Local) return;
    IRBuilder<> builder(&access);
    if (space > Space::UB) call_unsupported(builder, "an access of SIMT code to other memory than GM and UB");
    const uint64_t bytes = access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
    uint32_t form = static_cast<uint32_t>(space) * isa::kAccessSpace + bytes * isa::kAccessBytes;
    if (llvm::isa<StoreInst>(access)) form += isa::kAccessStores;
    if (access.hasMetadata(LLVMContext::MD_nontemporal)) {
        form += isa::kAccessUncached;
    } else if (access.isVolatile() || access.isAtomic()) {
        form += isa::kAccessVolatile;
    }
    std::vector<Value*> operands{builder.getInt32(form), builder.CreatePtrToInt(pointer, builder.getInt64Ty())};
    if (auto* store = dyn_cast<StoreInst>(&access)) operands.push_back(store->getValueOperand());
    std::string name = kPendingAccess.str();
    raw_string_ostream(name) << access.getOpcodeName() << '.' << *getLoadStoreType(&access);
    access.replaceAllUsesWith(call_runtime(builder, name, operands, access.getType()));
    access.eraseFromParent();
}

void complete_access(CallBase& pending, bool is_dependent) {
    IRBuilder<> builder(&pending);
    Value* stored = pending.getType()->isVoidTy() ? pending.getArgOperand(kAccessValue) : nullptr;
    Value* host =
        call_runtime(builder, "davsim_thread_access",
                     {builder.CreateOr(pending.getArgOperand(kAccessForm), is_dependent ? isa::kAccessDependent : 0),
                      pending.getArgOperand(kAccessAddress),
                      stored != nullptr ? bits_in_word(builder, stored) : builder.getInt64(0)},
                     builder.getPtrTy());
    if (stored != nullptr) {
        builder.CreateAlignedStore(stored, host, Align(1));
    } else {
        pending.replaceAllUsesWith(builder.CreateAlignedLoad(pending.getType(), host, Align(1)));
    }
    pending.eraseFromParent();
}

std::optional<isa::AtomicOp> atomic_op_of(const Instruction& atomic) {
    using enum AtomicRMWInst::BinOp;
    using isa::AtomicOp;
    if (llvm::isa<AtomicCmpXchgInst>(atomic)) return AtomicOp::CompareSwap;
    const AtomicRMWInst::BinOp op = cast<AtomicRMWInst>(atomic).getOperation();
    if (op == Add || op == FAdd) return AtomicOp::Add;
    if (op == Sub || op == FSub) return AtomicOp::Subtract;
    if (op == Max || op == UMax || op == FMax) return AtomicOp::Max;
    if (op == Min || op == UMin || op == FMin) return AtomicOp::Min;
    if (op == Xchg) return AtomicOp::Exchange;
    if (op == And) return AtomicOp::And;
    if (op == Or) return AtomicOp::Or;
    return op == Xor ? std::optional(AtomicOp::Xor) : std::nullopt;
}

isa::Type atomic_type_of(const Instruction& atomic) {
    using enum isa::Type;
    const Type* type = atomic.getOperand(1)->getType();
    if (type->isFloatTy()) return F32;
    if (type->is16bitFPTy()) return type->isHalfTy() ? F16 : BF16;
    const auto* update = dyn_cast<AtomicRMWInst>(&atomic);
    const bool is_signed =
        update != nullptr && is_contained({AtomicRMWInst::Max, AtomicRMWInst::Min}, update->getOperation());
    if (type->isIntegerTy(32)) return is_signed ? S32 : U32;
    if (type->isIntegerTy(64)) return is_signed ? S64 : U64;
    return None;
}

// These come from the intrinsics that scalar code has too. Both kinds have the pointer first and a value second.
void route_thread_atomic(Instruction& atomic) {
    Value* pointer = atomic.getOperand(0);
    if (!is_shared(pointer)) return;
    IRBuilder<> builder(&atomic);
    const std::optional<isa::AtomicOp> op = atomic_op_of(atomic);
    const isa::Type type = atomic_type_of(atomic);
    if (!op || type == isa::Type::None) return call_unsupported(builder, "this atomic operation in SIMT code");
    const bool compares = op == isa::AtomicOp::CompareSwap;
    Value* first = atomic.getOperand(1);
    const auto number = [&](auto value) { return builder.getInt32(static_cast<uint32_t>(value)); };
    Value* found =
        call_runtime(builder, "davsim_thread_atomic",
                     {number(*op), number(type), number(1), number(space_in_thread(pointer)),
                      bits_in_word(builder, pointer), bits_in_word(builder, atomic.getOperand(compares ? 2 : 1)),
                      compares ? bits_in_word(builder, first) : builder.getInt64(0)},
                     builder.getInt64Ty());
    found = builder.CreateTrunc(found, builder.getIntNTy(first->getType()->getScalarSizeInBits()));
    found = builder.CreateBitCast(found, first->getType());
    if (compares) {
        found = builder.CreateInsertValue(builder.CreateInsertValue(PoisonValue::get(atomic.getType()), found, 0),
                                          builder.CreateICmpEQ(found, first), 1);
    }
    atomic.replaceAllUsesWith(found);
    atomic.eraseFromParent();
}

// A pointer that loses its __ubuf__ moves into the window, so that the run can tell where it leads.
void lower_space_casts(Function& function) {
    SmallVector<Constant*> casts;
    SmallVector<User*> users(make_pointer_range(instructions(function)));
    while (!users.empty()) {
        for (Value* operand : users.pop_back_val()->operands()) {
            auto* constant = dyn_cast<ConstantExpr>(operand);
            if (constant == nullptr) continue;
            users.push_back(constant);
            if (llvm::isa<AddrSpaceCastOperator>(constant)) casts.push_back(constant);
        }
    }
    convertUsersOfConstantsToInstructions(casts, &function, /*RemoveDeadConstants=*/false, /*IncludeSelf=*/true);
    for (AddrSpaceCastInst* change : instructions_of<AddrSpaceCastInst>(function)) {
        const bool leaves = space_in_type(*change->getPointerOperand()) == Space::UB;
        if (!leaves && space_in_type(*change) != Space::UB) continue;
        IRBuilder<> builder(change);
        Value* window = builder.getInt64(isa::kUbWindow);
        Value* address = builder.CreatePtrToInt(change->getPointerOperand(), builder.getInt64Ty());
        // Scalar code's casts keep the offset as it is, and a thread may be handed one of those.
        address = leaves ? builder.CreateAdd(address, window)
                         : builder.CreateBinaryIntrinsic(Intrinsic::umin, address, builder.CreateSub(address, window));
        change->replaceAllUsesWith(builder.CreateIntToPtr(address, change->getType()));
        change->eraseFromParent();
    }
}

}  // namespace

Space space_in_thread(const Value* pointer) {
    if (space_in_type(*pointer) >= Space::UB) return space_in_type(*pointer);
    SmallVector<const Value*> origins;
    getUnderlyingObjects(pointer, origins, nullptr, /*MaxLookup=*/0);
    const auto spaces = map_range(origins, space_of_origin);
    return !origins.empty() && all_equal(spaces) ? *spaces.begin() : Space::Unknown;
}

// Clang reaches `p->x` through the whole vector, which would touch the bytes of other threads.
void narrow_element_accesses(Function& function) {
    for (LoadInst* load : instructions_of<LoadInst>(function)) {
        Value* pointer = load->getPointerOperand();
        if (!load->getType()->isVectorTy() || !load->hasOneUse() || llvm::isa<AllocaInst>(pointer) ||
            load->hasMetadata(LLVMContext::MD_nontemporal))
            continue;
        Instruction* user = load->user_back();
        auto* store = user->hasOneUse() ? dyn_cast<StoreInst>(user->user_back()) : nullptr;
        const bool writes =
            llvm::isa<InsertElementInst>(user) && store != nullptr && store->getPointerOperand() == pointer;
        if ((!writes && !llvm::isa<ExtractElementInst>(user)) || user->getPrevNonDebugInstruction() != load) continue;

        IRBuilder<> builder(writes ? store : user);
        Type* element = load->getType()->getScalarType();
        Value* place = builder.CreateGEP(element, pointer, user->getOperand(writes ? 2 : 1));
        const Align alignment = commonAlignment(load->getAlign(), element->getScalarSizeInBits() / 8);
        if (writes) {
            builder.CreateAlignedStore(user->getOperand(1), place, alignment, store->isVolatile());
            store->eraseFromParent();
        } else {
            user->replaceAllUsesWith(builder.CreateAlignedLoad(element, place, alignment, load->isVolatile()));
        }
        user->eraseFromParent();
        load->eraseFromParent();
    }
    // An access that goes past the cache asks for fresh bytes, so the optimiser must leave it.
    for (Instruction& access : instructions(function)) {
        if (!access.hasMetadata(LLVMContext::MD_nontemporal)) continue;
        if (auto* load = dyn_cast<LoadInst>(&access)) load->setVolatile(true);
        if (auto* store = dyn_cast<StoreInst>(&access)) store->setVolatile(true);
    }
}

void route_thread_accesses(Function& function) {
    const auto is_plain_access = [](const Instruction* access) { return llvm::isa<LoadInst, StoreInst>(access); };
    for (MemIntrinsic* block : instructions_of<MemIntrinsic>(function)) split_block_access(*block);
    for (Instruction* access : instructions_of(function)) {
        if (is_plain_access(access)) split_odd_access(*access);
    }
    for (Instruction* access : instructions_of(function)) {
        if (is_plain_access(access)) {
            route_access(*access);
        } else if (llvm::isa<AtomicRMWInst, AtomicCmpXchgInst>(access)) {
            route_thread_atomic(*access);
        }
    }
    lower_space_casts(function);
}

void complete_thread_accesses(Function& function) {
    std::vector<std::pair<CallBase*, bool>> accesses;
    for (BasicBlock& block : function) {
        SmallPtrSet<const Value*, 32> awaited;  // what comes from this block's loads
        const auto is_awaited = [&](const Value* value) { return awaited.contains(value); };
        for (Instruction& step : block) {
            const bool is_access = is_pending_access(step);
            if (is_access) accesses.emplace_back(&cast<CallBase>(step), is_awaited(step.getOperand(kAccessAddress)));
            if (is_access || any_of(step.operands(), is_awaited)) awaited.insert(&step);
        }
    }
    for (const auto& [pending, is_dependent] : accesses) complete_access(*pending, is_dependent);
    for (CallBase* call : instructions_of<CallBase>(function)) {
        if (!is_runtime_call(*call, "davsim_thread_atomic") || !call->use_empty()) continue;
        Use& space = call->getArgOperandUse(kAtomicSpace);
        space = IRBuilder<>(call).CreateOr(space, isa::kResultUnused);
    }
}

}  // namespace davsim::cc
