# A project as one is written for the vendor's toolkit, with no word of davsim.
cmake_minimum_required(VERSION 3.16)
find_package(ASC REQUIRED)
project(timed LANGUAGES ASC)

add_executable(demo timed.asc)
target_compile_options(demo PRIVATE $<$<COMPILE_LANGUAGE:ASC>:--npu-arch=${CMAKE_ASC_ARCHITECTURES}>)
target_link_libraries(demo PRIVATE tiling_api register platform m)
