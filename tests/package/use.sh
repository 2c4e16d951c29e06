# use.sh DAVSIM PYTHON uses an installation on this folder's files, and needs no other compiler.
set -euxo pipefail
davsim=$1 python=$2

"$davsim" run add_one.toml
"$python" from_python.py

status=0
"$davsim" cc -O2 faulty.asc -o faulty
"$davsim" run ./faulty 2>findings || status=$?
((status == 3))
grep 'at .*faulty.asc:9 in overrun' findings

# The toolkit's names for the compiler, the headers and the libraries.
eval "$("$davsim" env)"
source "$ASCEND_HOME_PATH/bin/setenv.bash"
toolkit=(-I"$ASCEND_HOME_PATH/include" -L"$ASCEND_HOME_PATH/lib64" -lascendcl -ltiling_api -lpthread -ldl)
bisheng -O2 -xc++ library_user.cpp "${toolkit[@]}" -o library_user
./library_user | grep 'caught 1.5'

bisheng -O2 -shared -fPIC -Iinclude -DTILE=8 add_one.asc -xc++ library_user.cpp "${toolkit[@]}" -o add_one.so
"$python" from_ctypes.py | grep 'caught 1.5'
