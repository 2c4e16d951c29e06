// SystemC tells AddressSanitizer that the host's stack is empty whenever it switches back to it, and every exception
// thrown there then leads to false reports.
#pragma once

#ifdef DAVSIM_SANITIZER_RUNTIME
#include <pthread.h>
#include <sanitizer/common_interface_defs.h>

#include <utility>
#endif

namespace davsim::model {

// For code that runs on the host's stack after a SystemC thread may have run.
inline void back_on_host_stack() {
#ifdef DAVSIM_SANITIZER_RUNTIME
    static thread_local const auto stack = [] {
        std::pair<void*, size_t> bounds;
        pthread_attr_t attributes;
        pthread_getattr_np(pthread_self(), &attributes);
        pthread_attr_getstack(&attributes, &bounds.first, &bounds.second);
        pthread_attr_destroy(&attributes);
        return bounds;
    }();
    __sanitizer_start_switch_fiber(nullptr, stack.first, stack.second);
    __sanitizer_finish_switch_fiber(nullptr, nullptr, nullptr);
#endif
}

}  // namespace davsim::model
