// The scalar buffer starts at address 0, where the vendor's Matmul keeps its first message. Its server picks either a
// message or null and then tests which it has, so that test must follow the choice and not the address. Inferred.
#include "tools/cc/pass/steps.h"

namespace davsim::cc {
namespace {

using namespace llvm;

bool is_null(const Value* pointer) { return llvm::isa<ConstantPointerNull>(pointer); }

bool is_null_or_element(const Value* pointer) { return is_null(pointer) || llvm::isa<GetElementPtrInst>(pointer); }

// Whether null was chosen, if `pointer` is a choice between null and elements of arrays.
Value* chose_null(Instruction& pointer) {
    IRBuilder<> builder(&pointer);
    if (auto* select = dyn_cast<SelectInst>(&pointer)) {
        if (!is_null_or_element(select->getTrueValue()) || !is_null_or_element(select->getFalseValue())) return nullptr;
        return builder.CreateSelect(select->getCondition(), builder.getInt1(is_null(select->getTrueValue())),
                                    builder.getInt1(is_null(select->getFalseValue())));
    }
    auto* phi = dyn_cast<PHINode>(&pointer);
    if (phi == nullptr || !all_of(phi->incoming_values(), is_null_or_element)) return nullptr;
    PHINode* chosen = builder.CreatePHI(builder.getInt1Ty(), phi->getNumIncomingValues());
    for (const Use& way : phi->incoming_values())
        chosen->addIncoming(builder.getInt1(is_null(way)), phi->getIncomingBlock(way));
    return chosen;
}

}  // namespace

void tell_null_from_scalar_buffer(Function& function) {
    for (ICmpInst* test : instructions_of<ICmpInst>(function)) {
        auto* pointer = dyn_cast<Instruction>(test->getOperand(0));
        if (!test->isEquality() || pointer == nullptr || !is_null(test->getOperand(1))) continue;
        if (static_cast<isa::Space>(pointer->getType()->getPointerAddressSpace()) != isa::Space::SSBuffer) continue;
        Value* answer = chose_null(*pointer);
        if (answer == nullptr) continue;
        if (test->getPredicate() == ICmpInst::ICMP_NE) answer = IRBuilder<>(test).CreateNot(answer);
        test->replaceAllUsesWith(answer);
        test->eraseFromParent();
    }
}

}  // namespace davsim::cc
