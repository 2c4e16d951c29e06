find_package(Catch2 2 REQUIRED)

# Tests take far longer to optimise than to run.
add_compile_options(-O0)
set(DAVSIM_KERNEL_OPTIMISATION -O0)

add_subdirectory(support)

# davsim_test(NAME [SOURCES file...] [KERNELS file...] [LIBRARIES target...]) adds one Catch2 program.
function(davsim_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;KERNELS;LIBRARIES")
    add_executable(${name} ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE davsim_test_main ${arg_LIBRARIES})
    if(arg_KERNELS)
        davsim_kernel_sources(${name} ${arg_KERNELS})
    endif()
    add_test(NAME ${name} COMMAND ${name})
endfunction()

# davsim_pytest(NAME FOLDER) adds a folder of Python tests.
function(davsim_pytest name folder)
    add_test(NAME ${name} COMMAND ${PROJECT_SOURCE_DIR}/scripts/pytest ${folder} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT DAVSIM_BUILD=${PROJECT_BINARY_DIR} LABELS python)
endfunction()

add_subdirectory(isa)
add_subdirectory(model)
add_subdirectory(runtime)
add_subdirectory(tiling/calls)
add_subdirectory(kernels)
add_subdirectory(pto)
add_subdirectory(ascendc)
add_subdirectory(tiling/matmul)
add_subdirectory(tools)
add_subdirectory(findings)
add_subdirectory(advice)
add_subdirectory(docs)
add_subdirectory(layers)
davsim_pytest(python_package tests/python)
davsim_pytest(python_suites tests/pytest)
davsim_pytest(value_traces tests/traces)
if(DAVSIM_BUILD_EXAMPLES)
    add_subdirectory(tuning)
    davsim_pytest(python_examples examples/pytest)
    # Only its results count here, which it compares with plain C++.
    add_test(NAME benchmark_agrees COMMAND benchmark --workload mx_quant)
endif()
