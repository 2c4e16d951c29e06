# What find_package(davsim) reads.
if(CMAKE_VERSION VERSION_LESS 3.25)
    set(davsim_FOUND FALSE)
    set(davsim_NOT_FOUND_MESSAGE "davsim needs CMake 3.25 or later")
    return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/davsim-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/davsim-functions.cmake)
