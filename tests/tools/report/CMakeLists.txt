add_library(pump_kernel MODULE)
davsim_kernel_sources(pump_kernel pump.asc)
add_library(timeline_kernels MODULE)
davsim_kernel_sources(timeline_kernels timeline.asc)

davsim_test(report_test SOURCES commands_test.cpp files_test.cpp log_test.cpp timeline_test.cpp
    LIBRARIES davsim_report davsim_test_support)
target_compile_definitions(report_test PRIVATE
    PUMP_KERNEL="$<TARGET_FILE:pump_kernel>" SCRIPTED_HOST="$<TARGET_FILE:scripted_host>"
    TIMELINE_KERNELS="$<TARGET_FILE:timeline_kernels>")
target_compile_options(report_test PRIVATE -O0)
add_dependencies(report_test davsim davsim_case_host pump_kernel scripted_host timeline_kernels)
