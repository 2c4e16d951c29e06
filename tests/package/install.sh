# Installs the archive and the wheel in this folder as a user would, and uses each. scripts/test-standalone runs it.
set -euo pipefail

for program in as c++ cc clang g++ gcc ld; do
    ! command -v "$program" || { echo "this system is not bare" >&2; exit 1; }
done
((EUID != 0))

tar --extract --file davsim-*.tar.xz
davsim-*/bin/davsim run add_one.toml
mv davsim-*/ 'moved 目录'
PYTHONPATH="$PWD/moved 目录/python" bash use.sh "$PWD/moved 目录/bin/davsim" python3
rm --recursive 'moved 目录'

python3 -m venv --system-site-packages venv
venv/bin/pip install --quiet --no-index davsim-*.whl
# As if somebody else had installed it.
chmod --recursive a-w venv
bash use.sh "$PWD/venv/bin/davsim" venv/bin/python
