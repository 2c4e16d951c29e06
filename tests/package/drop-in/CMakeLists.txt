# A project for the vendor's toolkit, whose kernel compiler links an object from the system's C++ compiler.
cmake_minimum_required(VERSION 3.16)
find_package(ASC REQUIRED)
project(library_user LANGUAGES ASC CXX)

add_executable(library_user ../add_one.asc ../library_user.cpp)
target_compile_definitions(library_user PRIVATE TILE=8)
target_compile_features(library_user PRIVATE cxx_std_17)
target_include_directories(library_user PRIVATE ../include ${ASCEND_CANN_PACKAGE_PATH}/include)
