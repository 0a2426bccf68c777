#!/usr/bin/env bash
# Runs the Parquet tests under sanitizers, which the Debian route cannot, as it has no Arrow. Only
# the Parquet module is compiled again, and put beside a copy of the conda-forge route's build. Run
# it after ./dev test. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/setup.sh

prefix=$tools/build
compiler=$prefix/bin/x86_64-conda-linux-gnu-g++
build=${RIFFLE_BUILD:-$PWD/build}
folder=$build/parquet-asan

rm -rf "$folder"
mkdir "$folder"
cp "$build"/*.so* "$build/riffle_tests" "$folder"
printf '#include "%s"\n' "$PWD"/src/formats/parquet/module/*.cpp >"$folder/module.cpp"
"$compiler" -std=c++20 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all \
  -D_GLIBCXX_ASSERTIONS -DXXH_NO_INLINE_HINTS=1 -shared -fPIC -fvisibility=hidden \
  -Isrc -Iinclude -isystem "$prefix/include" "$folder/module.cpp" -o "$folder/libriffle_parquet.so" \
  -L"$folder" -L"$prefix/lib" -Wl,-rpath,"$prefix/lib" -lriffle -lfmt -lparquet -larrow

# The sanitizer must be loaded first. A preloaded libriffle.so takes its module from this folder, and
# so does the copy of the unit tests.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99
preload="$prefix/lib/libasan.so $folder/libriffle.so"
cat >"$folder/riffle" <<SCRIPT
#!/bin/sh
LD_PRELOAD="$preload" exec "$build/riffle" "\$@"
SCRIPT
chmod +x "$folder/riffle"

LD_PRELOAD=$preload "$folder/riffle_tests" --gtest_brief=1 --gtest_filter='Fuzz.Parquet*'
# The one that is left out tests how the module is loaded, and not its code.
shopt -s extglob
RIFFLE_BUILD=$folder "$prefix/bin/python" -m pytest --quiet --numprocesses "$(nproc)" \
  tests/cli/test_parquet!(_module).py "$@"
