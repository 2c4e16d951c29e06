# Builds the libraries that davsim uses with the toolchain, since ready-made ones need a newer C++ library than GCC 10's.

library_sources=(fmtlib highway pugixml spdlog systemc)

# Sets `with_toolchain` to the options with which CMake uses it.
use_toolchain() {
    local toolchain=$1 llvm=$2
    local support="\"$toolchain/$link_support\"" hide=-Wl,--exclude-libs,libstdc++.a:libbuiltins.a
    with_toolchain=(-G Ninja --log-level=WARNING -Wno-dev --no-warn-unused-cli
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_POSITION_INDEPENDENT_CODE=ON
        "-DCMAKE_"{C,ASM}"_COMPILER=$llvm/bin/clang" "-DCMAKE_"{C,ASM}"_FLAGS=--sysroot=\"$toolchain/sysroot\""
        "-DCMAKE_CXX_COMPILER=$toolchain/bin/clang++" "-DCMAKE_CXX_STANDARD_LIBRARIES=$support"
        "-DCMAKE_SHARED_LINKER_FLAGS=$hide"
        # LLVM's libraries need the toolchain's own libstdc++, which they have when they run.
        "-DCMAKE_EXE_LINKER_FLAGS=$hide -Wl,--allow-shlib-undefined")
}

# build_library SOURCE PREFIX OPTION...
build_library() {
    cmake -S "$1" -B "$1/.build" "${with_toolchain[@]}" -DCMAKE_CXX_STANDARD=17 -DCMAKE_PREFIX_PATH="$2" \
        -DCMAKE_INSTALL_PREFIX="$2" -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_INSTALL_MESSAGE=NEVER "${@:3}"
    cmake --build "$1/.build" --parallel "$(nproc)" --target install
}

build_libraries() {
    local sources=$1 to=$2
    build_library "$sources"/fmtlib-*/ "$to" -DFMT_DOC=OFF -DFMT_TEST=OFF
    build_library "$sources"/highway-*/ "$to" -DHWY_ENABLE_{CONTRIB,EXAMPLES,TESTS}=OFF -DBUILD_TESTING=OFF
    build_library "$sources"/pugixml-*/ "$to"
    build_library "$sources"/spdlog-*/ "$to" -DSPDLOG_BUILD_EXAMPLE=OFF -DSPDLOG_FMT_EXTERNAL=ON
    # Shared, so that its static objects are made before the model's and outlive them.
    build_library "$sources"/systemc-*/ "$to" -DBUILD_SHARED_LIBS=ON -DCMAKE_CXX_FLAGS=-w
    printf '%s\n' 'Name: SystemC' 'Description: SystemC' 'Version: 0' 'Cflags: -I${pcfiledir}/../../include' \
        'Libs: -L${pcfiledir}/.. -lsystemc' >"$to/lib/pkgconfig/systemc.pc"
    # From this system's GCC. It is C, so the link shows whether it needs a newer glibc.
    cp "$(c++ -print-file-name=libbacktrace.a)" "$to/lib"
    cp "$(c++ -print-file-name=include/backtrace.h)" "$to/include"
}
