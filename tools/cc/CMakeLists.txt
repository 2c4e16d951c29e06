# A library of its own, so that tests can reach it without loading the rest of the compiler.
add_library(davsim_rewriter STATIC rewriter.cpp)
target_include_directories(davsim_rewriter SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_link_libraries(davsim_rewriter PUBLIC ${DAVSIM_CLANG_LIBRARY} LLVM)

add_executable(davsim_cc
    archive.cpp
    clangd_file.cpp
    compile.cpp
    editor.cpp
    flags.cpp
    inputs.cpp
    main.cpp
    outputs.cpp
    parse_action.cpp
    rewritten_files.cpp
    source_roles.cpp
    tidy.cpp
    pass/accessors.cpp
    pass/annotations.cpp
    pass/calls.cpp
    pass/debugging.cpp
    pass/device_copies.cpp
    pass/fusion.cpp
    pass/guards.cpp
    pass/host_code.cpp
    pass/inference.cpp
    pass/interceptors.cpp
    pass/loop_counters.cpp
    pass/loop_inputs.cpp
    pass/loop_work.cpp
    pass/lower.cpp
    pass/memory.cpp
    pass/metering.cpp
    pass/pipeline.cpp
    pass/polling.cpp
    pass/progress.cpp
    pass/round_notes.cpp
    pass/scalar_buffer.cpp
    pass/shadow.cpp
    pass/shadow_inputs.cpp
    pass/shadow_marks.cpp
    pass/shadow_sinks.cpp
    pass/shadow_tags.cpp
    pass/sites.cpp
    pass/state_notes.cpp
    pass/stubs.cpp
    source/libraries.cpp
    source/library_calls.cpp
    source/library_object.cpp
    source/narrowed_constants.cpp
    source/parameters.cpp
    source/sides.cpp
    source/signatures.cpp
    source/simt_overloads.cpp
    source/tiling_parameter.cpp)
target_link_libraries(davsim_cc PRIVATE davsim_binary davsim_data davsim_rewriter fmt::fmt)
target_compile_definitions(davsim_cc PRIVATE DAVSIM_CLANG="${DAVSIM_CLANG}" DAVSIM_BUILTINS="${DAVSIM_BUILTINS}")
set_target_properties(davsim_cc PROPERTIES OUTPUT_NAME davsim-cc RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
add_subdirectory(operator)
add_subdirectory(rules)
target_sources(davsim_cc PRIVATE
    pass/thread_arithmetic.cpp
    pass/thread_copies.cpp
    pass/thread_lowering.cpp
    pass/thread_memory.cpp
    pass/thread_registers.cpp
    pass/thread_work.cpp)
add_subdirectory(preamble)
