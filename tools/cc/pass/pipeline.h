// Runs stock LLVM passes with no knowledge of the target, so that they do the same on every host.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <memory>

namespace llvm {
class Function;
}

namespace davsim::cc {

class Pipeline {
public:
    Pipeline();
    ~Pipeline();

    // `passes` as `opt -passes=` takes them.
    void run(llvm::Function& function, llvm::StringRef passes);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace davsim::cc
