// davsim-plan LIBRARY REQUEST ANSWER: loads an operator's host code, and describes it or plans a call.
// docs/operator-interface.md has the JSON of the two files.
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iostream>

#include "runtime/host/operator/plan/describe.h"
#include "runtime/host/operator/plan/plan.h"
#include "runtime/host/operator/plan/refusal.h"
#include "runtime/host/operator/registry.h"

namespace davsim::op {
namespace {

constexpr int kExitRefused = 2;

std::vector<OperatorSpec> load_operators(const char* library, const Progress& progress) {
    std::vector<OperatorSpec> operators;
    bool is_loaded = false;
    progress.run("registration", [&] {
        // Lazily, since code for other chips may name functions that no source has.
        is_loaded = dlopen(library, RTLD_LAZY) != nullptr;
        operators = registered_operators();
    });
    if (!is_loaded) refuse("the operator's host code does not load: {}", dlerror());
    return operators;
}

Json answer(const char* library, const Json& request, const Progress& progress) {
    const std::vector<OperatorSpec> operators = load_operators(library, progress);
    if (request.at("ask") == "describe") return describe(operators);
    if (request.at("ask") != "plan") refuse("a request asks to describe or to plan, and not {}", request["ask"].dump());
    for (const OperatorSpec& spec : operators) {
        if (request.at("operator") == spec.type) return plan(Definition(spec), request, progress);
    }
    refuse("the host code defines no operator {}", request.at("operator").dump());
}

int serve(const char* library, const char* request_file, const Progress& progress) {
    try {
        progress.write(answer(library, Json::parse(std::ifstream(request_file)), progress));
        return EXIT_SUCCESS;
    } catch (const std::exception& error) {
        progress.write({{"error", error.what()}});
        return kExitRefused;
    }
}

}  // namespace
}  // namespace davsim::op

int main(int argc, char** argv) {
    if (argc != 4) {
        std::cerr << "usage: davsim-plan LIBRARY REQUEST ANSWER\n";
        return davsim::op::kExitRefused;
    }
    // What the operator prints is part of its log, and must not be lost if it crashes.
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    const int status = davsim::op::serve(argv[1], argv[2], davsim::op::Progress(argv[3]));
    // The operator's static objects were not written to be destroyed in this order.
    std::cout.flush();
    std::_Exit(status);
}
