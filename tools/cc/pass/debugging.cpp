#include "tools/cc/pass/debugging.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>

#include "tools/cc/pass/shadow.h"

namespace davsim::cc {
namespace {

using namespace llvm;

constexpr StringRef kLineLabel = "davsim.line";

bool describes_variables(const Module& module) {
    return any_of(module.debug_compile_units(),
                  [](const DICompileUnit* unit) { return unit->getEmissionKind() == DICompileUnit::FullDebug; });
}

void add_line_label(Instruction& before, const DILocation& location) {
    auto* label = DILabel::getDistinct(before.getContext(), location.getScope(), kLineLabel, location.getFile(),
                                       location.getLine());
    before.getParent()->insertDbgRecordBefore(new DbgLabelRecord(label, &location), before.getIterator());
}

bool marks_line(const DbgRecord& record) {
    const auto* label = dyn_cast<DbgLabelRecord>(&record);
    return label != nullptr && label->getLabel()->getName() == kLineLabel;
}

// The entry of a thread has no debug information, so that it is no frame of a site. The code generator would then drop
// that of the function which was inlined into it.
void describe_entry(Function& entry) {
    const auto located = find_if(instructions(entry), [](const Instruction& each) { return each.getDebugLoc(); });
    if (located == inst_end(entry)) return;
    DICompileUnit* unit = located->getDebugLoc()->getScope()->getSubprogram()->getUnit();
    DIBuilder builder(*entry.getParent(), /*AllowUnresolved=*/false, unit);
    DISubprogram* frame = builder.createFunction(unit, "thread", "", unit->getFile(), 0,
                                                 builder.createSubroutineType(builder.getOrCreateTypeArray({})), 0,
                                                 DINode::FlagArtificial, DISubprogram::SPFlagDefinition);
    builder.finalizeSubprogram(frame);
    entry.setSubprogram(frame);

    LLVMContext& context = entry.getContext();
    DILocation* call = DILocation::getDistinct(context, 0, 0, frame);
    DenseMap<const MDNode*, MDNode*> known;
    const auto inlined = [&](const DebugLoc& location) -> DebugLoc {
        if (!location) return call;
        return DILocation::get(context, location.getLine(), location.getCol(), location.getScope(),
                               DebugLoc::appendInlinedAt(location, call, context, known));
    };
    for (Instruction& instruction : instructions(entry)) {
        instruction.setDebugLoc(inlined(instruction.getDebugLoc()));
        for (DbgRecord& record : instruction.getDbgRecordRange()) record.setDebugLoc(inlined(record.getDebugLoc()));
    }
}

class DebuggedFunction {
public:
    DebuggedFunction(Function& function, const OwnCode& own) : function_(function), own_(own) {}

    void prepare() {
        for (BasicBlock& block : function_) {
            line_ = nullptr;
            for (Instruction& instruction : make_early_inc_range(block)) {
                const SmallVector<DbgRecord*> records(make_pointer_range(instruction.getDbgRecordRange()));
                // Each goes back once what it needs stands before it.
                for (DbgRecord* record : records) record->removeFromParent();
                for (DbgRecord* record : records) put_back(*record, instruction);
                if (has_strayed(instruction)) instruction.setDebugLoc({});
            }
        }
    }

private:
    void put_back(DbgRecord& record, Instruction& before) {
        if (marks_line(record)) {
            add_stop(cast<DbgLabelRecord>(record), before);
            return record.deleteRecord();
        }
        auto* variable = dyn_cast<DbgVariableRecord>(&record);
        if (variable != nullptr && is_own(record.getDebugLoc())) keep_in_memory(*variable, before);
        before.getParent()->insertDbgRecordBefore(&record, before.getIterator());
    }

    // gdb stops at a line only once in each scope, so each copy that unrolling has made gets a scope of its own. That
    // needs a variable, or it would be dropped.
    const DILocation* scope_for_copy(const DILocation& line, unsigned copy, Instruction& before) {
        DIBuilder builder(*function_.getParent());
        DILexicalBlock* scope =
            builder.createLexicalBlock(line.getScope(), line.getFile(), line.getLine(), line.getColumn());
        const DILocation* location =
            DILocation::get(before.getContext(), line.getLine(), line.getColumn(), scope, line.getInlinedAt());
        DILocalVariable* variable = builder.createAutoVariable(scope, "unrolled_copy", line.getFile(), line.getLine(),
                                                               builder.createBasicType("int", 32, dwarf::DW_ATE_signed),
                                                               /*AlwaysPreserve=*/false, DINode::FlagArtificial);
        builder.insertDbgValueIntrinsic(IRBuilder<>(&before).getInt32(copy), variable, builder.createExpression(),
                                        location, &before);
        return location;
    }

    void add_stop(const DbgLabelRecord& mark, Instruction& before) {
        line_ = mark.getDebugLoc();
        const unsigned copy = stops_[{mark.getLabel(), line_->getInlinedAt()}]++;
        IRBuilder<> builder(&before);
        builder.SetCurrentDebugLocation(copy == 0 ? line_ : scope_for_copy(*line_, copy, before));
        CallInst* stop = builder.CreateCall(
            InlineAsm::get(FunctionType::get(builder.getVoidTy(), false), "nop", "", /*hasSideEffects=*/true));
        stop->setDoesNotThrow();
        stop->setCannotDuplicate();  // or the host's optimiser would make more copies
        stop->setCannotMerge();
    }

    // A value in a register of the host is lost at the next call, and every instruction of the chip is one.
    void keep_in_memory(DbgVariableRecord& record, Instruction& before) {
        if (!record.isDbgValue() || record.hasArgList() || record.isKillLocation()) return;
        Value* value = record.getVariableLocationOp(0);
        if (llvm::isa<AllocaInst>(value)) return;
        IRBuilder<> builder(&before);
        builder.SetCurrentDebugLocation({});
        if (value->getType()->isIntegerTy() && value->getType()->getIntegerBitWidth() < 64)
            value = builder.CreateZExt(value, builder.getInt64Ty());
        const uint64_t bytes = function_.getDataLayout().getTypeAllocSize(value->getType());
        AllocaInst*& place = places_[{DebugVariable(&record), bytes}];
        if (place == nullptr) {
            BasicBlock& entry = function_.getEntryBlock();
            place = new AllocaInst(value->getType(), 0, "", entry.begin());
        }
        builder.CreateAlignedStore(value, place, Align(1), /*isVolatile=*/true);
        record.replaceVariableLocationOp(0U, place);
        record.setExpression(DIExpression::prepend(record.getExpression(), DIExpression::DerefBefore));
    }

    // One that the optimiser has moved away from its line would draw that line's breakpoint to it. Calls never move,
    // but those before the first line would end the prologue while the arguments have no place yet.
    bool has_strayed(const Instruction& instruction) {
        if (is_runtime_call(instruction)) return stops_.empty();
        if (llvm::isa<CallBase>(instruction) && !llvm::isa<IntrinsicInst>(instruction)) return false;
        const DILocation* frame = instruction.getDebugLoc();
        if (frame == nullptr || is_own(frame)) return true;
        while (frame != nullptr && !is_own(frame)) frame = frame->getInlinedAt();
        return frame != nullptr &&
               (line_ == nullptr || frame->getLine() != line_->getLine() || frame->getScope() != line_->getScope());
    }

    bool is_own(const DILocation* location) {
        const auto [known, is_new] = own_files_.try_emplace(location->getFile());
        return is_new ? known->second = own_.holds(location) : known->second;
    }

    Function& function_;
    const OwnCode& own_;
    const DILocation* line_ = nullptr;  // the latest to begin in this block
    DenseMap<std::pair<const DILabel*, const DILocation*>, unsigned> stops_;
    DenseMap<std::pair<DebugVariable, uint64_t>, AllocaInst*> places_;
    DenseMap<const DIFile*, bool> own_files_;
};

}  // namespace

void mark_lines(Module& module, const Libraries& libraries) {
    if (!describes_variables(module)) return;
    const OwnCode own(libraries);
    for (Function& function : module) {
        if (!own.holds(location_of(function))) continue;
        for (BasicBlock& block : function) {
            unsigned line = 0;
            for (Instruction& instruction : make_range(block.getFirstInsertionPt(), block.end())) {
                const DILocation* location = instruction.getDebugLoc();
                if (location == nullptr || location->getLine() == 0 || instruction.isLifetimeStartOrEnd()) continue;
                if (std::exchange(line, location->getLine()) != location->getLine())
                    add_line_label(instruction, *location);
            }
        }
    }
}

void prepare_for_debugger(Module& module) {
    if (!describes_variables(module)) return;
    const OwnCode own(recorded_libraries(module));
    for (Function& function : module) {
        if (function.getName().contains(".davsim.")) {
            if (function.getSubprogram() == nullptr) describe_entry(function);
            DebuggedFunction(function, own).prepare();
            continue;
        }
        for (Instruction& instruction : instructions(function)) {
            for (DbgRecord& record : make_early_inc_range(instruction.getDbgRecordRange())) {
                if (marks_line(record)) record.eraseFromParent();
            }
        }
    }
}

}  // namespace davsim::cc
