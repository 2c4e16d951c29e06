#include "tools/cc/pass/pipeline.h"

#include <llvm/Passes/PassBuilder.h>

namespace davsim::cc {

struct Pipeline::State {
    llvm::PassBuilder builder;
    llvm::LoopAnalysisManager loops;
    llvm::FunctionAnalysisManager functions;
    llvm::CGSCCAnalysisManager call_graphs;
    llvm::ModuleAnalysisManager modules;
};

Pipeline::Pipeline() : state_(std::make_unique<State>()) {
    auto& [builder, loops, functions, call_graphs, modules] = *state_;
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(call_graphs);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, call_graphs, modules);
}

Pipeline::~Pipeline() = default;

void Pipeline::run(llvm::Function& function, llvm::StringRef passes) {
    llvm::FunctionPassManager manager;
    llvm::cantFail(state_->builder.parsePassPipeline(manager, passes));
    manager.run(function, state_->functions);
    // Our own steps change functions behind the managers' backs.
    state_->loops.clear();
    state_->functions.clear();
}

}  // namespace davsim::cc
