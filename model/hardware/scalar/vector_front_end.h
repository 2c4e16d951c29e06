// Records a vector function as scalar code runs through it, and issues it to V as one command.
#pragma once

#include <span>

#include "model/hardware/pipes/vector_unit.h"
#include "model/hardware/scalar/issue_stage.h"

namespace davsim::model {

// A fault in a recorded instruction, which is V's and not the scalar code's.
struct VectorFault : isa::Fault {
    VectorFault(const isa::Fault& fault, const Recording& recording)
        : Fault(fault), site(recording.sites.at(fault.instruction)) {}

    const isa::Site* site;
};

class VectorFrontEnd {
public:
    // `unit` is null on a cube core, which never begins a function.
    VectorFrontEnd(IssueStage& issue, VectorExecution* unit, const isa::SpecialRegisters& registers)
        : issue_(issue),
          unit_(unit),
          registers_(registers),
          recorder_(issue.task().settings.limits.vector_function_instructions,
                    issue.task().vector_functions.spare_recording()) {}

    bool recording() const { return recorder_.recording(); }
    // The function that begins next may be fused with the one that ended last.
    void allow_fusion() { may_fuse_ |= !recording(); }
    void begin() { recorder_.begin(issue_.site()); }
    void end();

    // For the quick way to add an instruction.
    VectorRecorder& recorder() { return recorder_; }
    isa::Value record(const InstructionWords& words);
    // Of scalar code inside the function.
    void record_stores(uint64_t to, std::span<const std::byte> data);

    // Brings UB up to date with the function that is being recorded, once all before it on V is done.
    void execute_recording();
    uint64_t read_ar();
    const isa::Register& inspect(isa::Value handle);

private:
    VectorShare share_of(const std::shared_ptr<const VectorFunction>& function);

    IssueStage& issue_;
    VectorExecution* unit_;
    const isa::SpecialRegisters& registers_;
    VectorRecorder recorder_;
    FusedFunctions::Tail row_;
    bool may_fuse_ = false;
};

}  // namespace davsim::model
