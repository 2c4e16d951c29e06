# AddressSanitizer and UBSan for davsim itself. Kernels stay as they are, since checks in them would change their cycles.
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
add_compile_options(${sanitizers} -fno-omit-frame-pointer)

# Programs from `davsim cc` load libdavsim too, so the sanitizers' runtime is a shared library, which they link first.
execute_process(
    COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
    OUTPUT_VARIABLE DAVSIM_SANITIZER_RUNTIME
    OUTPUT_STRIP_TRAILING_WHITESPACE
    COMMAND_ERROR_IS_FATAL ANY)
cmake_path(GET DAVSIM_SANITIZER_RUNTIME PARENT_PATH runtime_folder)
add_link_options(${sanitizers} -shared-libsan LINKER:-rpath,${runtime_folder})
add_compile_definitions(DAVSIM_SANITIZER_RUNTIME="${DAVSIM_SANITIZER_RUNTIME}")
