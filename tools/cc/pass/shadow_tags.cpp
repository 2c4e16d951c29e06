// Computes the tags that sinks need, and no others, by working back from each sink.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <bit>

#include "tools/cc/pass/shadow.h"

namespace davsim::cc {
namespace {

using namespace llvm;
namespace pattern = llvm::PatternMatch;
using isa::Grade;
using isa::ShadowCall;

// What an operation makes of tags of the first three grades. An unset value stays so.
struct Regrading {
    const char* name;
    std::array<std::optional<Grade>, 3> of;  // TopBitSet, Negative and Wrapped; nothing if the value is then sound
};
constexpr Regrading kReadAsSigned{"signed", {Grade::Wrapped, std::nullopt, Grade::Wrapped}};
constexpr Regrading kReadAsUnsigned{"unsigned", {std::nullopt, Grade::Wrapped, Grade::Wrapped}};
// A negative offset that is widened to 64 bits comes right again if the sum is narrowed.
constexpr Regrading kWidened{"widened", {std::nullopt, Grade::Negative, Grade::Wrapped}};
constexpr Regrading kInRange{"in_range", {std::nullopt, std::nullopt, Grade::Wrapped}};
constexpr Regrading kOnlyUnset{"only_unset", {}};

// A bit for each byte of a value. Structs travel packed into integers, and only some of their bytes may be set.
using ByteSet = uint8_t;
constexpr ByteSet kAllBytes = 0xFF;

bool is_sound(const Value* tag) { return match(tag, pattern::m_Zero()); }
bool is_or(const Value* value) { return match(value, pattern::m_Or(pattern::m_Value(), pattern::m_Value())); }

class Tagger {
public:
    Tagger(Function& function, const Frame& frame)
        : frame_(frame), dominators_(function), builder_(function.getContext()) {}

    // Keeps the tags of variables up to date.
    void follow_write(Instruction& write) {
        if (auto* store = dyn_cast<StoreInst>(&write)) {
            if (!in_frame(store->getPointerOperand())) return;
            Value* tags = tags_to_store(*store);
            builder_.SetInsertPoint(store);
            builder_.CreateAlignedStore(tags, tags_at(store->getPointerOperand()), Align(1));
        } else if (auto* block = dyn_cast<MemIntrinsic>(&write); block != nullptr && in_frame(block->getRawDest())) {
            const auto* fill = dyn_cast<MemSetInst>(block);
            const auto* move = dyn_cast<MemTransferInst>(block);
            Value* tag = fill != nullptr ? tag_of(fill->getValue()) : sound();
            builder_.SetInsertPoint(block);
            Value* to = tags_at(block->getRawDest());
            if (move != nullptr && in_frame(move->getRawSource())) {
                builder_.CreateMemMove(to, Align(1), tags_at(move->getRawSource()), Align(1), block->getLength());
            } else {
                builder_.CreateMemSet(to, tag, block->getLength(), Align(1));
            }
        } else if (is_runtime_call(write, "davsim_fill")) {
            Value* tag = tag_of(write.getOperand(3));
            builder_.SetInsertPoint(&write);
            ask(builder_, ShadowCall::Fill, {write.getOperand(2), write.getOperand(3), write.getOperand(4), tag});
        }
    }

    void check(const Sink& sink) {
        builder_.SetInsertPoint(sink.before);
        Value* tag = sound();
        for (Value* value : sink.values) tag = worse(tag, tag_of(value));
        if (is_sound(tag)) return;
        Value* harmful = builder_.CreateICmpUGE(tag, constant(sink.least));
        ask_if(harmful, ShadowCall::Use, {builder_.getInt64(static_cast<uint64_t>(sink.use)), tag}, sound());
    }

    // Blocks are split last, since that moves instructions.
    void finish() {
        while (!open_phis_.empty()) {
            const auto [phi, bytes, tag] = open_phis_.pop_back_val();
            for (const auto& [value, block] : zip(phi->incoming_values(), phi->blocks()))
                tag->addIncoming(tag_of(value, bytes), block);
        }
        for (const auto& [call, choice] : rare_calls_) {
            BasicBlock* before = call->getParent();
            Instruction* answer = call->getNextNode();
            Instruction* rare = SplitBlockAndInsertIfThen(choice->getCondition(), call, /*Unreachable=*/false);
            call->moveBefore(rare);
            answer->moveBefore(rare);
            builder_.SetInsertPoint(choice);
            PHINode* result = builder_.CreatePHI(choice->getType(), 2);
            result->addIncoming(answer, rare->getParent());
            result->addIncoming(choice->getFalseValue(), before);
            choice->replaceAllUsesWith(result);
            choice->eraseFromParent();
        }
    }

private:
    Value* sound() { return builder_.getInt8(0); }
    Value* constant(Grade grade) { return builder_.getInt8(static_cast<isa::Tag>(grade)); }
    uint64_t size_of(const Value* value) const {
        return dominators_.getRoot()->getDataLayout().getTypeStoreSize(value->getType());
    }

    bool in_frame(const Value* pointer) const {
        SmallVector<const Value*> objects;
        getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
        return all_of(objects, [&](const Value* object) { return object == frame_.start; });
    }
    Value* tags_at(Value* pointer, uint64_t offset = 0) {
        return builder_.CreateConstGEP1_64(builder_.getInt8Ty(), pointer, frame_.bytes + offset);
    }

    Value* worse(Value* one, Value* other) {
        if (is_sound(one) || one == other) return other;
        return is_sound(other) ? one : builder_.CreateBinaryIntrinsic(Intrinsic::umax, one, other);
    }

    Value* regrade(Value* tag, const Regrading& rule) {
        if (is_sound(tag)) return tag;
        Module& module = *builder_.GetInsertBlock()->getModule();
        const std::string name = std::string("davsim.regrade.") + rule.name;
        GlobalVariable* table = module.getNamedGlobal(name);
        if (table == nullptr) {
            std::array<isa::Tag, 256> tags{};
            for (size_t old = 1; old < tags.size(); ++old) {
                const size_t rank = old / (isa::kOriginMask + 1);
                if (const auto grade = rank < rule.of.size() ? rule.of[rank] : Grade::Unset)
                    tags[old] = isa::with_grade(old, *grade);
            }
            Constant* data = ConstantDataArray::get(module.getContext(), tags);
            table = new GlobalVariable(module, data->getType(), true, GlobalValue::PrivateLinkage, data, name);
        }
        return builder_.CreateLoad(tag->getType(), builder_.CreatePtrAdd(table, as_word(builder_, tag)));
    }

    Value* ask_if(Value* condition, ShadowCall what, ArrayRef<Value*> operands, Value* otherwise) {
        CallInst* call = ask(builder_, what, operands);
        Value* answer = builder_.CreateTrunc(call, builder_.getInt8Ty());
        return rare_calls_.emplace_back(call, builder_.Insert(SelectInst::Create(condition, answer, otherwise))).second;
    }

    Value* tags_to_store(StoreInst& store) {
        Value* value = store.getValueOperand();
        const uint64_t size = size_of(value);
        IntegerType* type = builder_.getIntNTy(8 * size);
        if (auto* load = dyn_cast<LoadInst>(value); load != nullptr && in_frame(load->getPointerOperand())) {
            builder_.SetInsertPoint(load);
            return builder_.CreateAlignedLoad(type, tags_at(load->getPointerOperand()), Align(1));
        }
        builder_.SetInsertPoint(&store);
        const bool packed =
            is_or(value) || (llvm::isa<PHINode, SelectInst>(value) && any_of(cast<User>(value)->operands(), is_or));
        if (!packed || size > sizeof(uint64_t)) {
            return builder_.CreateMul(builder_.CreateZExt(tag_of(value), type),
                                      builder_.getInt(APInt::getSplat(8 * size, APInt(8, 1))));
        }
        Value* tags = ConstantInt::get(type, 0);
        for (uint64_t byte = 0; byte < size; ++byte)
            tags = builder_.CreateOr(builder_.CreateShl(builder_.CreateZExt(tag_of(value, 1 << byte), type), 8 * byte),
                                     tags);
        return tags;
    }

    // The worst tag of those bytes. It is computed right after the value.
    Value* tag_of(Value* value, ByteSet bytes = kAllBytes) {
        auto* instruction = dyn_cast<Instruction>(value);
        const Type* type = value->getType();
        if (instruction == nullptr || !(type->isIntOrPtrTy() || type->isFloatingPointTy())) return sound();
        if (size_of(value) > sizeof(uint64_t)) return sound();
        bytes &= maskTrailingOnes<ByteSet>(size_of(value));
        if (bytes == 0) return sound();
        if (Value* known = tags_.lookup({value, bytes})) return known;
        const IRBuilder<>::InsertPointGuard guard(builder_);
        builder_.SetInsertPoint(*instruction->getInsertionPointAfterDef());
        builder_.SetCurrentDebugLocation(instruction->getDebugLoc());
        Value* tag = make_tag(*instruction, bytes);
        return tags_[{value, bytes}] = tag;
    }

    Value* make_tag(Instruction& value, ByteSet bytes) {
        if (const std::optional<Mark> mark = mark_of(value)) return tag_of_mark(value, *mark, bytes);
        if (auto* load = dyn_cast<LoadInst>(&value)) {
            // The first byte speaks for a scalar, and the rest of a packed struct may be padding.
            if (!in_frame(load->getPointerOperand())) return sound();
            return builder_.CreateLoad(builder_.getInt8Ty(),
                                       tags_at(load->getPointerOperand(), std::countr_zero(bytes)));
        }
        if (llvm::isa<PHINode, SelectInst>(value)) return tag_of_choice(value, bytes);
        if (llvm::isa<CastInst, FreezeInst>(value)) return tag_of_cast(value, bytes);
        if (Value* tag = tag_of_bits(value, bytes)) return tag;
        if (llvm::isa<AtomicRMWInst>(value) || (llvm::isa<CallBase>(value) && !llvm::isa<IntrinsicInst>(value)))
            return sound();
        if (bytes != maskTrailingOnes<ByteSet>(size_of(&value))) return tag_of(&value);

        Value* tag = sound();
        for (Value* operand : value.operands()) tag = worse(tag, tag_of(operand));
        if (value.getOpcode() == Instruction::UDiv) return regrade(tag, kReadAsUnsigned);
        return value.getOpcode() == Instruction::SDiv ? regrade(tag, kReadAsSigned) : tag;
    }

    Value* tag_of_mark(Instruction& call, const Mark& mark, ByteSet bytes) {
        if (bytes != maskTrailingOnes<ByteSet>(size_of(&call))) return tag_of(&call);
        if (mark.meaning == Meaning::Unset)
            return builder_.CreateTrunc(ask(builder_, ShadowCall::Declare), builder_.getInt8Ty());
        Value* before = tag_of(mark.value);
        if (mark.meaning == Meaning::Reduced) return regrade(before, kOnlyUnset);
        if (mark.meaning == Meaning::Scrambled) return worse(before, builder_.getInt8(isa::kScrambled));

        // The first arithmetic on an unset value is worth naming too.
        Value* suspect =
            builder_.CreateOr(may_have_wrapped(builder_, mark), builder_.CreateICmpUGE(before, constant(Grade::Unset)));
        Value* tag = ask_if(suspect, ShadowCall::Wrap,
                            {builder_.getInt64(static_cast<uint64_t>(mark.arithmetic)),
                             builder_.getInt64(8 * size_of(&call)), mark.exact, before},
                            regrade(before, kInRange));
        // The distance between two values that have wrapped alike is right.
        Value *end = nullptr, *start = nullptr;
        if (!match(mark.value, pattern::m_Sub(pattern::m_Value(end), pattern::m_Value(start)))) return tag;
        Value* both = builder_.CreateAnd(builder_.CreateICmpUGE(tag_of(end), constant(Grade::Wrapped)),
                                         builder_.CreateICmpUGE(tag_of(start), constant(Grade::Wrapped)));
        return builder_.CreateSelect(both, regrade(tag, kOnlyUnset), tag);
    }

    // The comparison by which `choice` is the least or the greatest of two values, or null.
    const ICmpInst* comparison_behind(Instruction& choice) const {
        const Value* condition = choice.getOperand(0);
        if (llvm::isa<PHINode>(choice)) {
            const DomTreeNode* node = dominators_.getNode(choice.getParent());
            if (choice.getNumOperands() != 2 || node == nullptr) return nullptr;
            condition = node->getIDom()->getBlock()->getTerminator()->getOperand(0);
        }
        const auto* test = dyn_cast<ICmpInst>(condition);
        const auto is_chosen = [&](const Use& operand) { return is_contained(choice.operand_values(), operand.get()); };
        return test != nullptr && test->isRelational() && all_of(test->operands(), is_chosen) ? test : nullptr;
    }

    Value* tag_of_choice(Instruction& choice, ByteSet bytes) {
        // A length that has wrapped spoils min(length, tile), whichever is chosen.
        if (const ICmpInst* test = comparison_behind(choice)) {
            Value* tag = worse(tag_of(test->getOperand(0)), tag_of(test->getOperand(1)));
            return regrade(tag, test->isSigned() ? kReadAsSigned : kReadAsUnsigned);
        }
        if (auto* phi = dyn_cast<PHINode>(&choice)) {
            PHINode* tag = PHINode::Create(builder_.getInt8Ty(), phi->getNumOperands(), "", phi->getIterator());
            open_phis_.emplace_back(phi, bytes, tag);
            return tag;
        }
        Value* first = tag_of(choice.getOperand(1), bytes);
        Value* second = tag_of(choice.getOperand(2), bytes);
        Value* chosen = first == second ? first : builder_.CreateSelect(choice.getOperand(0), first, second);
        return worse(chosen, regrade(tag_of(choice.getOperand(0)), kOnlyUnset));
    }

    Value* tag_of_cast(Instruction& cast, ByteSet bytes) {
        Value* source = cast.getOperand(0);
        if (source->getType()->isIntegerTy(1)) return regrade(tag_of(source), kOnlyUnset);
        switch (cast.getOpcode()) {
            case Instruction::SExt: return regrade(tag_of(source), kReadAsSigned);
            case Instruction::ZExt:
                return regrade(tag_of(source, bytes), size_of(source) < sizeof(int) ? kReadAsUnsigned : kWidened);
            case Instruction::Trunc:
                return size_of(source) > sizeof(int) ? regrade(tag_of(source, bytes), kInRange) : tag_of(source, bytes);
            case Instruction::SIToFP:
            case Instruction::UIToFP: return regrade(tag_of(source), kOnlyUnset);
            default: return tag_of(source, size_of(source) == size_of(&cast) ? bytes : kAllBytes);
        }
    }

    // Follows bytes through packing and unpacking. Null for any other operation.
    Value* tag_of_bits(Instruction& value, ByteSet bytes) {
        if (!value.isBitwiseLogicOp() && !value.isShift()) return nullptr;
        Value *first = value.getOperand(0), *second = value.getOperand(1);
        if (value.getType()->isIntegerTy(1) && value.getOpcode() != Instruction::Xor) {
            // A sound operand may settle it alone, as in `a && b`.
            const auto settles = [&](Value* operand) {
                return builder_.CreateAnd(builder_.CreateICmpEQ(operand, builder_.getInt1(is_or(&value))),
                                          builder_.CreateICmpULT(tag_of(operand), constant(Grade::Unset)));
            };
            return builder_.CreateSelect(builder_.CreateOr(settles(first), settles(second)), sound(),
                                         worse(tag_of(first), tag_of(second)));
        }
        if (is_or(&value)) return worse(tag_of(first, bytes), tag_of(second, bytes));
        const auto* number = dyn_cast<ConstantInt>(second);
        if (number == nullptr || value.getOpcode() == Instruction::Xor) return nullptr;
        const uint64_t bits = number->getZExtValue();
        if (value.getOpcode() == Instruction::And) {
            // Setting one bit field counts for all of the bytes that it touches.
            const bool inserts = any_of(value.users(), is_or);
            for (uint64_t byte = 0; byte < sizeof bits; ++byte) {
                const auto kept = static_cast<uint8_t>(bits >> 8 * byte);
                if (kept == 0 || (inserts && kept != 0xFF)) bytes &= ~(1 << byte);
            }
            return tag_of(first, bytes);
        }
        const uint64_t places = bits % 64 / 8;
        if (value.getOpcode() == Instruction::Shl) return tag_of(first, bytes >> places);
        Value* tag = tag_of(first, bytes << places);
        if (bits % 8 == 0) return tag;
        return regrade(tag, value.getOpcode() == Instruction::LShr ? kReadAsUnsigned : kReadAsSigned);
    }

    Frame frame_;
    DominatorTree dominators_;
    IRBuilder<> builder_;
    DenseMap<std::pair<Value*, unsigned>, Value*> tags_;
    SmallVector<std::tuple<PHINode*, ByteSet, PHINode*>> open_phis_;  // a phi, and its tag that still lacks operands
    std::vector<std::pair<CallInst*, SelectInst*>> rare_calls_;       // to be made only if the select takes the answer
};

}  // namespace

void check_sinks(Function& function, const Frame& frame, const std::vector<Sink>& sinks) {
    Tagger tagger(function, frame);
    const std::vector<Instruction*> original = instructions_of(function);
    // Sinks come first, so that each is checked before its write is followed.
    for (const Sink& sink : sinks) tagger.check(sink);
    for (Instruction* instruction : original) tagger.follow_write(*instruction);
    tagger.finish();
}

}  // namespace davsim::cc
