#include "model/simulate.h"

#include "isa/formats/float_environment.h"
#include "model/advice/advice.h"
#include "model/chip.h"
#include "model/host_stack.h"

namespace davsim::model {
namespace {

// SystemC elaborates once for each context, so each launch gets a context of its own. IEEE 1666 does not offer this;
// the reference implementation does.
class FreshContext {
public:
    FreshContext() : outer_(sc_core::sc_curr_simcontext), outer_default_(sc_core::sc_default_global_context) {
        sc_core::sc_curr_simcontext = sc_core::sc_default_global_context = own_ = new sc_core::sc_simcontext;
    }
    FreshContext(const FreshContext&) = delete;
    FreshContext& operator=(const FreshContext&) = delete;
    ~FreshContext() {
        delete own_;
        sc_core::sc_curr_simcontext = outer_;
        sc_core::sc_default_global_context = outer_default_;
    }

private:
    sc_core::sc_simcontext* outer_;
    sc_core::sc_simcontext* outer_default_;
    sc_core::sc_simcontext* own_;
};

}  // namespace

LaunchResult simulate(const Settings& settings, GlobalMemory& gm, const Launch& launch) {
    const isa::DefaultFloatEnvironment floating_point;
    const FreshContext context;
    Blocks blocks{launch, __builtin_frame_address(0)};
    Chip chip("chip", settings, gm, blocks);
    sc_core::sc_start();
    back_on_host_stack();
    LaunchResult result = chip.result();
    if (result.profile && launch.wants_advice && launch.wants_advice(result)) {
        add_advice(settings, gm, launch, chip.vector_functions(), chip.take_script(), result);
    }
    return result;
}

}  // namespace davsim::model
