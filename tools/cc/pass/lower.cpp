#include "tools/cc/pass/lower.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Verifier.h>

#include <stdexcept>

#include "tools/cc/pass/threads.h"
#include "tools/cc/rules/rules.h"

namespace davsim::cc {
namespace {

using namespace llvm;

// Stands in for the vendor's optimiser. Scalar work is counted after it, so changing it changes cycles.
constexpr const char* kFixedPipeline =
    "sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm<no-allowspeculation>),"
    "sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,adce,simplifycfg";
constexpr const char* kSimplifyLoops = "fix-irreducible,loop-simplify";

// False after printing an error.
bool instrument(Function& function, const DeviceOptions& options, Pipeline& pipeline, Sites& sites) {
    // Accesses become calls before the optimiser can merge them, or delete a loop that polls.
    route_device_accesses(function);
    remove_accessor_markers(function);
    pipeline.run(function, kFixedPipeline);
    const auto fusible = options.fuses_vector_functions ? find_fusible_functions(function) : std::vector<CallBase*>();

    // These two come before the rest, whose variables and instructions are davsim's and not the kernel's.
    if (const std::optional<FrameError> error = check_frame(function)) {
        print_error(error->location != nullptr ? error->location : location_of(function), error->message);
        return false;
    }
    count_scalar_ops(function);
    route_unknown_accesses(function);
    guard_operations(function);
    pipeline.run(function, kSimplifyLoops);
    mark_polls(function);
    meter_loops(function);
    if (function.hasFnAttribute(kKernel)) report_progress(function);
    note_register_uses(function);
    localise_globals(function);
    bracket_calls(function);
    zero_unset_values(function);
    mark_fusible_functions(fusible);
    note_rounds(function);
    sites.fill_in(function);
    return true;
}

// A device function with one definition may be called from other files.
bool is_exported(const Function& function) {
    return !function.isDeclaration() && function.hasFnAttribute(kDevice) && !function.hasFnAttribute(kKernel) &&
           function.hasExternalLinkage() && !function.getName().contains(".davsim.");
}

// Of the functions in a source with scalar code. A __callee__ one has a copy of either kind.
bool is_for_threads(const Function& function) {
    return function.hasFnAttribute(kSimtFunction) || function.hasFnAttribute(kSimtCallee);
}
bool is_for_scalar_code(const Function& function) {
    return !is_for_threads(function) || function.hasFnAttribute(kVectorCallee);
}

class Lowering {
public:
    Lowering(Module& module, const Signatures& signatures, const DeviceOptions& options)
        : module_(module), signatures_(signatures), options_(options) {}

    bool run(const OtherParse& other_parse) {
        if (!read_annotations(module_) || !find_kernels()) return false;
        if (options_.simt_kernels) return copy_simt_kernels() && instrument_copies();
        const Core first = options_.first_core();
        const Core other = other_than(first);
        make_copies(module_, first);
        if (!other_parse) {
            infer_types(first, first);
            make_copies(module_, other);
        } else if (!roots_in(module_, other).empty()) {
            std::unique_ptr<Module> source = other_parse();
            if (!source || !read_annotations(*source)) return false;
            const std::vector<std::string> names = make_copies(*source, other);
            import_device_copies(module_, std::move(source), names);
        }
        infer_types(Core::Vector, Core::Cube);
        return keep_needed_copies() && instrument_copies();
    }

private:
    bool find_kernels() {
        bool good = true;
        for (Function& function : module_) {
            if (function.isDeclaration() || !function.hasFnAttribute(kKernel)) continue;
            const std::optional<KernelType> declared = declared_type(function);
            kernels_[&function] = declared ? declared : options_.default_type;
            const bool is_for_host = function.hasFnAttribute(kHost);
            if (function.getReturnType()->isVoidTy() && !is_for_host) continue;
            print_error(location_of(function),
                        Twine("a __global__ function ") + (is_for_host ? "cannot be __host__" : "must return void"));
            good = false;
        }
        return good;
    }

    // What may have to run on `core`.
    std::vector<Function*> roots_in(Module& source, Core core) const {
        std::vector<Function*> roots;
        for (const auto& [kernel, type] : kernels_) {
            Function* twin = source.getFunction(kernel->getName());
            if (type.value_or(kMixed).uses(core) && twin != nullptr && !twin->isDeclaration()) roots.push_back(twin);
        }
        if (!options_.default_type.value_or(kMixed).uses(core)) return roots;
        for (Function& function : source) {
            if (is_exported(function) && is_for_scalar_code(function)) roots.push_back(&function);
        }
        return roots;
    }

    std::vector<std::string> make_copies(Module& source, Core core) {
        std::vector<std::string> names =
            make_device_copies(roots_in(source, core), core, options_.auto_sync, pipeline_);
        copies_.insert(copies_.end(), names.begin(), names.end());
        if (core == Core::Vector) append_range(names, copy_simt_functions(source, names));
        append_range(names, make_shadow_copies(roots_in(source, core), core, recorded_libraries(module_), pipeline_));
        return names;
    }

    // Those that the named copies start, and those that other files may call.
    std::vector<std::string> copy_simt_functions(Module& source, const std::vector<std::string>& names) {
        std::vector<Function*> roots, starters;
        for (Function& function : source) {
            if (is_exported(function) && is_for_threads(function)) roots.push_back(&function);
        }
        starters.reserve(names.size());
        for (const std::string& name : names) starters.push_back(source.getFunction(name));
        return thread_copies_ = make_thread_copies(roots, starters, pipeline_);
    }

    bool copy_simt_kernels() {
        std::vector<Function*> roots;
        for (Function& function : module_) {
            if (is_exported(function) || kernels_.contains(&function)) roots.push_back(&function);
        }
        for (const auto& [kernel, type] : kernels_) {
            if (!type->uses(Core::Cube)) continue;
            print_error(location_of(*kernel), "with --enable-simt every kernel is SIMT code, which no cube core runs");
            return false;
        }
        thread_copies_ = make_thread_copies(roots, {}, pipeline_);
        return true;
    }

    Function* copy_of(const Function& kernel, Core core) const {
        return module_.getFunction(name_of_copy(kernel, core));
    }

    // The arguments say whose copies stand for the vector core's and the cube core's.
    void infer_types(Core as_vector, Core as_cube) {
        for (auto& [kernel, type] : kernels_) {
            if (!type) type = infer_type(copy_of(*kernel, as_vector), copy_of(*kernel, as_cube));
        }
    }

    bool keep_needed_copies() {
        for (const auto& [kernel, type] : kernels_) {
            for (const Core core : {Core::Vector, Core::Cube}) {
                Function* copy = copy_of(*kernel, core);
                if (copy != nullptr && !type->uses(core) && copy->use_empty()) copy->eraseFromParent();
                if (copy != nullptr || !type->uses(core)) continue;
                print_error(location_of(*kernel),
                            "the kernel and its launches must be visible to each of its core "
                            "types; move the #if inside its body");
                return false;
            }
        }
        std::erase_if(copies_, [&](const std::string& name) { return module_.getFunction(name) == nullptr; });
        return true;
    }

    bool instrument_scalar_copy(Function& copy, Sites& sites) {
        const std::vector<Function*> threads = claim_thread_entries(copy);
        place_on_chip_arrays(copy, threads);
        if (!all_of(threads, [&](Function* entry) { return instrument_threads(*entry, options_, pipeline_, sites); }))
            return false;
        start_threads(copy, sites);
        return instrument(copy, options_, pipeline_, sites) && check_scalar_code(copy);
    }

    bool instrument_thread_copy(Function& copy, Sites& sites) {
        if (copy.hasFnAttribute(kThreadEntry)) return true;  // that is left to the code that starts it
        if (copy.hasFnAttribute(kKernel)) mark_kernel_entry(copy, signatures_.at(name_of_original(copy)));
        place_on_chip_arrays(copy);
        return instrument_threads(copy, options_, pipeline_, sites);
    }

    static std::string name_of_original(const Function& copy) { return copy.getName().split(".davsim.").first.str(); }

    // The two core types' copies would mostly repeat each other's errors, so each step ends at the first.
    bool for_all(const std::vector<std::string>& copies, function_ref<bool(Function&)> step) const {
        return all_of(copies, [&](const std::string& name) { return step(*module_.getFunction(name)); });
    }

    bool instrument_copies() {
        if (!for_all(copies_, check_calls) || !for_all(thread_copies_, check_calls)) return false;
        supply_loop_counters(module_);
        Sites sites(module_);
        if (!for_all(thread_copies_, [&](Function& copy) { return instrument_thread_copy(copy, sites); }) ||
            !for_all(copies_, [&](Function& copy) { return instrument_scalar_copy(copy, sites); }))
            return false;
        for (const auto& [kernel, type] : kernels_) {
            const Signature& signature = signatures_.at(kernel->getName().str());
            for (const Core core : {Core::Vector, Core::Cube}) {
                if (type->uses(core) && !options_.simt_kernels)
                    attach_shadow(*copy_of(*kernel, core), signature, pipeline_, sites);
            }
            make_host_side(*kernel, *type, signature, options_, sites);
        }
        // Without -dc, each file's device code is a program of its own, so two files may define one function.
        for (const std::string& name : concat<const std::string>(copies_, thread_copies_)) {
            Function& copy = *module_.getFunction(name);
            if (!options_.links_across_files && copy.hasExternalLinkage()) copy.setLinkage(GlobalValue::WeakAnyLinkage);
        }
        drop_shadow_copies(module_);
        drop_unused_originals(module_);
        if (verifyModule(module_, &errs())) throw std::logic_error("lowering made bad IR; please report this");
        return true;
    }

    Module& module_;
    const Signatures& signatures_;
    const DeviceOptions& options_;
    Pipeline pipeline_;
    MapVector<Function*, std::optional<KernelType>> kernels_;
    std::vector<std::string> copies_, thread_copies_;
};

}  // namespace

bool lower_device_code(Module& module, const Signatures& signatures, const DeviceOptions& options,
                       const OtherParse& other_parse) {
    return Lowering(module, signatures, options).run(other_parse);
}

}  // namespace davsim::cc
