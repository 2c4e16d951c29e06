cmake_minimum_required(VERSION 3.25)
project(davsim VERSION 0.1.0 LANGUAGES C CXX)

option(DAVSIM_WERROR "Treat compiler warnings as errors" OFF)
option(DAVSIM_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(DAVSIM_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(DAVSIM_WARNINGS -Wall -Wextra -Wshadow)
if(DAVSIM_WERROR)
    list(APPEND DAVSIM_WARNINGS -Werror)
endif()
# A fused multiply-add would make results depend on the host.
add_compile_options(${DAVSIM_WARNINGS} -ffp-contract=off)
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/isa/include)

include(cmake/dependencies.cmake)
include(cmake/layout.cmake)
include(cmake/kernels.cmake)

add_subdirectory(isa)
add_subdirectory(model)
add_subdirectory(runtime/host)
add_subdirectory(tools)

# Everything but the tests.
add_custom_target(product)
add_dependencies(product davsim davsim_case_host davsim_cc davsim_runtime)

if(DAVSIM_BUILD_EXAMPLES)
    add_subdirectory(examples)
endif()
if(DAVSIM_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(scripts/lint-plugin)
endif()
