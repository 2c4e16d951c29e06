# What find_package(davsim) reads.
if(CMAKE_VERSION VERSION_LESS 3.25)
    set(davsim_FOUND FALSE)
    set(davsim_NOT_FOUND_MESSAGE "davsim needs CMake 3.25 or later")
    return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/davsim-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/davsim-functions.cmake)

# A stand-alone davsim holds this library, and names it from the top of its tree.
block()
    get_target_property(builtins davsim::runtime DAVSIM_BUILTINS)
    cmake_path(ABSOLUTE_PATH builtins BASE_DIRECTORY ${CMAKE_CURRENT_LIST_DIR}/../../.. NORMALIZE)
    set_target_properties(davsim::runtime PROPERTIES DAVSIM_BUILTINS ${builtins})
endblock()
