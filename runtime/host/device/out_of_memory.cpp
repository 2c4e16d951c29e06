#include "runtime/host/device/out_of_memory.h"

#include <cstdlib>
#include <new>

#include "runtime/host/device/device.h"
#include "runtime/host/journal/publish.h"

namespace davsim::host {
namespace {

// Given back to make room for the finding. Nothing touches it, so it takes only addresses.
constexpr size_t kReserveBytes = 2 << 20;
void* reserve = nullptr;
std::new_handler handler_before = nullptr;

void on_failed_new() {
    if (!Device::is_locked_by_this_thread())
        return handler_before != nullptr ? handler_before() : throw std::bad_alloc();
    std::set_new_handler(end_with_findings);
    std::free(reserve);
    publish(model::finding_of(std::bad_alloc(), {}));
    end_with_findings();
}

}  // namespace

void catch_out_of_memory() {
    reserve = std::malloc(kReserveBytes);
    handler_before = std::set_new_handler(on_failed_new);
}

}  // namespace davsim::host
