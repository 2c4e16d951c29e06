# Finds the libraries, and names all that are missing at once.
set(missing "")

# `package` is Debian's name for it.
macro(davsim_require found what package)
    if(NOT ${found})
        string(APPEND missing "\n  ${what} (${package} on Debian)")
    endif()
endmacro()

find_package(Boost QUIET CONFIG COMPONENTS program_options)
davsim_require(Boost_FOUND "Boost, with Program Options" libboost-program-options-dev)
find_package(fmt QUIET)
davsim_require(fmt_FOUND fmt libfmt-dev)
find_package(hwy QUIET)
davsim_require(hwy_FOUND Highway libhwy-dev)
find_package(nlohmann_json QUIET)
davsim_require(nlohmann_json_FOUND "JSON for Modern C++" nlohmann-json3-dev)
find_package(pugixml QUIET)
davsim_require(pugixml_FOUND pugixml libpugixml-dev)
find_package(spdlog QUIET)
davsim_require(spdlog_FOUND spdlog libspdlog-dev)
find_package(tomlplusplus QUIET)
davsim_require(tomlplusplus_FOUND toml++ libtomlplusplus-dev)
find_package(Threads REQUIRED)

find_package(PkgConfig QUIET)
davsim_require(PKG_CONFIG_FOUND pkg-config pkg-config)
pkg_check_modules(SystemC QUIET IMPORTED_TARGET systemc)
davsim_require(SystemC_FOUND "SystemC, built as C++17, with its systemc.pc" libsystemc-dev)

find_package(LLVM 19.1 QUIET CONFIG HINTS /usr/lib/llvm-19/cmake)
davsim_require(LLVM_FOUND "LLVM 19.1" llvm-19-dev)
find_library(DAVSIM_CLANG_LIBRARY clang-cpp PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)
davsim_require(DAVSIM_CLANG_LIBRARY "Clang 19's library" libclang-cpp19-dev)
find_path(DAVSIM_CLANG_HEADERS clang/Driver/Driver.h PATHS ${LLVM_INCLUDE_DIRS} NO_DEFAULT_PATH)
davsim_require(DAVSIM_CLANG_HEADERS "Clang 19's headers" libclang-19-dev)

# Sets `variable` to the file that a compiler names, if that exists.
function(davsim_ask_for_file variable)
    execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(NOT ${variable} AND IS_ABSOLUTE "${path}" AND EXISTS "${path}")
        set(${variable} ${path} PARENT_SCOPE)
    endif()
endfunction()

# `davsim cc` uses these two. scripts/package gives them as paths from the top of the installed tree.
find_program(DAVSIM_CLANG clang++ PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)
davsim_require(DAVSIM_CLANG "Clang 19" clang-19)
# Scalar bfloat16 code needs conversions that libgcc 12 lacks.
davsim_ask_for_file(DAVSIM_BUILTINS ${DAVSIM_CLANG} --rtlib=compiler-rt -print-libgcc-file-name)
davsim_require(DAVSIM_BUILTINS "Clang 19's builtins, of compiler-rt" libclang-rt-19-dev)

# It turns the host's call stack into lines. Debian has it among GCC's own files.
davsim_ask_for_file(DAVSIM_BACKTRACE_HEADER ${CMAKE_CXX_COMPILER} -print-file-name=include/backtrace.h)
find_file(DAVSIM_BACKTRACE_HEADER backtrace.h)
davsim_require(DAVSIM_BACKTRACE_HEADER libbacktrace g++)

if(missing)
    message(FATAL_ERROR "davsim needs these, with their development files, and did not find them:${missing}\n"
        "Install them, or name their folders in CMAKE_PREFIX_PATH. A stand-alone davsim needs none: see docs/installing.md.")
endif()

if(DAVSIM_BUILD_TESTS)
    find_package(Catch2 2 QUIET)
    if(NOT Catch2_FOUND)
        message(NOTICE "davsim's tests are left out, since they need version 2 of Catch2")
        set(DAVSIM_BUILD_TESTS OFF)
    endif()
endif()

# Debian builds SystemC as C++17, and its version check fails to link under any other standard.
set_property(TARGET PkgConfig::SystemC APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS SC_CPLUSPLUS=201703L SC_INCLUDE_DYNAMIC_PROCESSES)
