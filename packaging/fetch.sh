# Fetches what a stand-alone davsim is made of. scripts/package sources this, and gives the folders.

conda_packages() { micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$@"; }

# LLVM, and the headers and static libraries that code is compiled against. This build of libxml2 needs no ICU.
fetch_llvm() {
    conda_packages "$1" {clangdev,clangxx,compiler-rt,llvmdev}=19.1.7 {libgcc,libstdcxx}-devel_linux-64=12.4 \
        sysroot_linux-64=2.28 libxml2-16=2.15.4=hbdfff7e_1 nlohmann_json=3.11 tomlplusplus=3.3 patchelf
}

# GCC 10's shared libraries, which stand for the oldest system at link time, and a Boost that needs no newer ones.
fetch_oldest() { conda_packages "$1" --no-deps {libgcc,libstdcxx}-ng=10.3 boost-cpp=1.74; }

# Unpacks this system's source packages into a folder. apt gets lists of its own, so that it needs no root.
fetch_sources() {
    local folder=$1 state=$1/.apt
    mkdir -p "$state/lists/partial"
    # shellcheck disable=SC2016
    apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
        'Created-By: Packages' "Release: $(. /etc/os-release && echo "$VERSION_CODENAME")" 'Component: main' |
        sort --unique >"$state/sources.list"
    local apt=(apt-get -qq -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=-
        -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state")
    "${apt[@]}" update
    (cd "$folder" && "${apt[@]}" source "${@:2}")
}
