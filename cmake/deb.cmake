# `cpack` in the build tree makes a Debian package, which holds /opt/davsim and a link in /usr/bin.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGING_INSTALL_PREFIX /opt/davsim)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/deb-link.cmake)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The davsim maintainers" CACHE STRING "The maintainer that the Debian package names")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Runs kernels written in Ascend C, PTO or CCE intrinsics with no card, and\nreports their results, mistakes and cycles.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)

# dpkg-shlibdeps finds the libraries. `davsim cc` also runs Clang, and links its builtins into what it builds.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${LLVM_VERSION_MAJOR}, libclang-rt-${LLVM_VERSION_MAJOR}-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake (>= 3.25), gdb")
include(CPack)
