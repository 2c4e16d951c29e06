find_package(Boost REQUIRED COMPONENTS program_options)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19/cmake)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(pugixml REQUIRED)
find_package(spdlog REQUIRED)
find_package(tomlplusplus REQUIRED)

find_package(Threads REQUIRED)
pkg_check_modules(SystemC REQUIRED IMPORTED_TARGET systemc)
# Debian builds SystemC as C++17, and its version check fails to link under any other standard.
set_property(TARGET PkgConfig::SystemC APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS SC_CPLUSPLUS=201703L SC_INCLUDE_DYNAMIC_PROCESSES)

find_program(DAVSIM_CLANG clang++ REQUIRED PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)
find_library(DAVSIM_CLANG_LIBRARY clang-cpp REQUIRED PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)

# GCC's libbacktrace, which comes with the C++ library's development files, turns the host's call stack into lines.
execute_process(
    COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=include/backtrace.h
    OUTPUT_VARIABLE DAVSIM_BACKTRACE_HEADER
    OUTPUT_STRIP_TRAILING_WHITESPACE
    COMMAND_ERROR_IS_FATAL ANY)

# Scalar bfloat16 code needs conversions that libgcc 12 lacks.
execute_process(
    COMMAND ${DAVSIM_CLANG} --rtlib=compiler-rt -print-libgcc-file-name
    OUTPUT_VARIABLE DAVSIM_BUILTINS
    OUTPUT_STRIP_TRAILING_WHITESPACE
    COMMAND_ERROR_IS_FATAL ANY)
