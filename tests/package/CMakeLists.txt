# A project that uses davsim. scripts/test-package builds copies of it outside the checkout.
cmake_minimum_required(VERSION 3.25)
project(add_one CXX)

if(DAVSIM_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(davsim GIT_REPOSITORY ${DAVSIM_GIT_URL} GIT_TAG ${DAVSIM_GIT_TAG})
    FetchContent_MakeAvailable(davsim)
else()
    find_package(davsim 0.1 REQUIRED)
endif()

enable_testing()

davsim_add_kernel(add_one SOURCES add_one.asc INCLUDE_DIRECTORIES include DEFINITIONS TILE=8 OPTIONS -Wall -Werror)
davsim_add_test(add_one_case CASE add_one.toml KERNEL add_one)

davsim_add_executable(faulty SOURCES faulty.asc)
add_executable(host host.cpp)
target_link_libraries(host PRIVATE davsim::runtime)
add_test(NAME host COMMAND davsim::davsim run $<TARGET_FILE:host>)
