"""licences.py WORK FOLDER: copies the licence of each part that scripts/package bundles, and lists the parts."""

import json
import re
import shutil
import sys
from pathlib import Path

# By the environment that holds them.
CONDA_PACKAGES = {
    "llvm": (
        "clang-19 compiler-rt_linux-64 kernel-headers_linux-64 ld_impl_linux-64 libclang-cpp19.1 libgcc "
        "libgcc-devel_linux-64 libiconv libllvm19 libstdcxx libstdcxx-devel_linux-64 libxml2-16 libzlib "
        "nlohmann_json sysroot_linux-64 tomlplusplus zstd"
    ),
    "oldest": "boost-cpp libgcc-ng libstdcxx-ng",
}
COMMON_LICENCES = Path("/usr/share/common-licenses")

HEADING = """davsim's own licence is ../LICENSE. This package also holds these parts, each with a folder here.
The named distribution has the source and the build recipe of each, under this name and version.
common/ has the texts to which Debian's copyright files refer.

"""


def copy_conda_licences(environment: Path, names: str, to: Path) -> list[str]:
    records = [json.loads(file.read_text()) for file in (environment / "conda-meta").glob("*.json")]
    by_name = {record["name"]: record for record in records}
    lines = []
    for name in names.split():
        record = by_name[name]
        if "GCC-exception" in record["license"]:
            # GCC's packages have no folder of licences.
            (to / name).mkdir()
            shutil.copy(COMMON_LICENCES / "GPL-3", to / name)
            shutil.copy(next(environment.glob("share/licenses/*/RUNTIME.LIBRARY.EXCEPTION")), to / name)
        else:
            shutil.copytree(Path(record["extracted_package_dir"]) / "info/licenses", to / name)
        lines.append(f"{name} {record['version']} {record['build']}, from conda-forge: {record['license']}")
    return lines


def copy_debian_licences(work: Path, to: Path) -> list[str]:
    lines = []
    for debian in sorted(work.glob("sources/*/debian")):
        name, version = re.findall(r"[^\s()]+", (debian / "changelog").read_text())[:2]
        (to / name).mkdir()
        for file in [debian / "copyright", *debian.parent.glob("LICENSE*"), *debian.parent.glob("NOTICE*")]:
            shutil.copy(file, to / name)
        lines.append(f"{name} {version}, from Debian")
    (to / "libbacktrace").mkdir()
    # Its header begins with its licence.
    shutil.copy(work / "libraries/include/backtrace.h", to / "libbacktrace")
    shutil.copytree(COMMON_LICENCES, to / "common", ignore=shutil.ignore_patterns("Artistic", "GFDL*", "MPL*"))
    return [*lines, "libbacktrace, from Debian's GCC: BSD-3-Clause"]


def main(work: Path, to: Path) -> None:
    to.mkdir(parents=True)
    lines = copy_debian_licences(work, to)
    for environment, names in CONDA_PACKAGES.items():
        lines += copy_conda_licences(work / environment, names, to)
    (to / "README").write_text(HEADING + "".join(f"{line}\n" for line in sorted(lines)))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
