// Clang says only that a name or a header is unknown. This adds why, where the cause may be davsim's.
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/ChainedDiagnosticConsumer.h>

#include "tools/cc/rules/reporter.h"
#include "tools/cc/rules/rules.h"
#include "tools/cc/source/libraries.h"

namespace davsim::cc {
namespace {

constexpr const char* kUseVendorCopy =
    "the bundled Ascend C has only part of the vendor's API. For the rest, get the vendor's asc-devkit, which needs no "
    "build, and run: eval \"$(davsim env --ascend-c PATH/TO/asc-devkit)\"";

bool is_about_missing_name(unsigned id) {
    using namespace clang::diag;
    return llvm::is_contained<unsigned>({err_undeclared_var_use,
                                         err_undeclared_var_use_suggest,
                                         err_undeclared_use,
                                         err_undeclared_use_suggest,
                                         err_no_member,
                                         err_no_member_suggest,
                                         err_no_member_template,
                                         err_no_member_template_suggest,
                                         err_no_template,
                                         err_no_template_suggest,
                                         err_unknown_typename,
                                         err_unknown_typename_suggest,
                                         err_typename_nested_not_found,
                                         err_unknown_nested_typename_suggest,
                                         err_expected_namespace_name,
                                         err_template_arg_list_different_arity,
                                         err_ovl_no_viable_function_in_call,
                                         err_ovl_no_viable_member_function_in_call,
                                         err_ovl_no_viable_function_in_init,
                                         err_static_assert_failed,
                                         err_static_assert_requirement_failed},
                                        id);
}

const char* why_header_is_missing(llvm::StringRef header) {
    const auto is_in = [&](std::initializer_list<llvm::StringRef> starts) {
        return llvm::any_of(starts, [&](llvm::StringRef start) { return header.starts_with(start); });
    };
    if (is_in({"basic_api/", "adv_api/", "c_api/", "tensor_api/", "lib/", "utils/debug/", "utils/std/",
               "kernel_operator_", "kernel_tensor.h", "kernel_tpipe.h"}))
        return kUseVendorCopy;
    if (is_in({"torch/", "torch_npu/", "tensorflow/", "onnx/", "ge/", "graph/"}))
        return "davsim has no adapters for frameworks (PyTorch, TensorFlow, ONNX, GE); launch the kernel with <<<>>>";
    if (is_in({"aclnn"})) return "davsim has no aclnn operators; launch the kernel with <<<>>>";
    return nullptr;
}

class MissingNames : public clang::DiagnosticConsumer {
public:
    void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& problem) override {
        if (level < clang::DiagnosticsEngine::Error || note_ != nullptr || !problem.hasSourceManager()) return;
        if (problem.getID() == clang::diag::err_pp_file_not_found) {
            note_ = why_header_is_missing(problem.getArgStdStr(0));
        } else if (is_about_missing_name(problem.getID()) &&
                   libraries_among(files_read(problem.getSourceManager())).ascend_c == "bundled") {
            note_ = kUseVendorCopy;
        }
    }

    void EndSourceFile() override {
        if (note_ != nullptr) llvm::errs() << "note: " << note_ << '\n';
    }

private:
    const char* note_ = nullptr;
};

}  // namespace

void explain_missing_names(clang::DiagnosticsEngine& diagnostics) {
    diagnostics.setClient(
        new clang::ChainedDiagnosticConsumer(diagnostics.takeClient(), std::make_unique<MissingNames>()));
}

}  // namespace davsim::cc
