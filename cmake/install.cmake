# Installs the tree that layout.cmake describes, and a CMake package. Nothing in it records where it is.
include(CMakePackageConfigHelpers)

# Headers such as acl/acl.h would hide the vendor's if they went into a folder that compilers always search.
if(PROJECT_IS_TOP_LEVEL AND CMAKE_INSTALL_PREFIX_INITIALIZED_TO_DEFAULT)
    set_property(CACHE CMAKE_INSTALL_PREFIX PROPERTY VALUE /opt/davsim)
endif()

install(TARGETS davsim_runtime davsim_tiling davsim_operator EXPORT davsim LIBRARY DESTINATION lib INCLUDES DESTINATION include)
foreach(program IN LISTS DAVSIM_PROGRAMS)
    get_target_property(folder ${program} RUNTIME_OUTPUT_DIRECTORY)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_BINARY_DIR})
    if(NOT folder MATCHES "^(bin|libexec)$")
        message(FATAL_ERROR "${program} needs a RUNTIME_OUTPUT_DIRECTORY of bin or libexec in the build tree")
    endif()
    install(TARGETS ${program} EXPORT davsim RUNTIME DESTINATION ${folder})
    set_target_properties(${program} PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
endforeach()
# LLVM and SystemC may be where the loader does not look.
set_target_properties(davsim_runtime ${DAVSIM_PROGRAMS} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(EXPORT davsim NAMESPACE davsim:: FILE davsim-targets.cmake DESTINATION lib/cmake/davsim)
write_basic_package_version_file(davsim-config-version.cmake COMPATIBILITY SameMajorVersion)
install(
    FILES cmake/davsim-config.cmake cmake/davsim-functions.cmake ${PROJECT_BINARY_DIR}/davsim-config-version.cmake
    DESTINATION lib/cmake/davsim)

install(DIRECTORY ${DAVSIM_ASCEND_HOME} DESTINATION .)

install(PROGRAMS scripts/slurm-test DESTINATION share/davsim)
install(FILES CHANGELOG.md LICENSE README.md DESTINATION share/doc/davsim)
install(DIRECTORY docs DESTINATION share/doc/davsim)
