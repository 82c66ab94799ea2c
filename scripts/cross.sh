# shellcheck shell=bash
# Windows and macOS, as far as they can be tried from Linux. Arguments pick between them.
source "$(dirname "$0")/common.sh"
need_micromamba
need core hosts

strict=(-O2 -Wall -Wextra -Wconversion -Werror -Icore/include -Icore/src
  -isystem "$(Rscript -e 'cat(R.home("include"))')")

# Takes a compiler and its flags, and compiles the files named on the standard input.
compile_each() { xargs -P "$CMAKE_BUILD_PARALLEL_LEVEL" -I FILE "$@" -c FILE -o /dev/null; }

# Builds the tests' two libraries from Debian's sources, without changing the system's package state.
build_windows_libraries() (
  [[ -f $1/include/cmocka.h ]] && return
  mkdir -p "$1/lists/partial" && cd "$1"
  # shellcheck disable=SC2016 # apt fills these in
  apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Origin: Debian' |
    sort -u >sources.list
  options=(-o "Dir::Etc::SourceList=$1/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::Cache=$1"
    -o "Dir::State::Lists=$1/lists" -o APT::Sandbox::User="$(id -un)")
  quietly apt-get "${options[@]}" update
  quietly apt-get "${options[@]}" source jansson cmocka
  for source in jansson-*/ cmocka-*/; do
    quietly cmake -S "$source" -B "$source/build" --toolchain "$root/cmake/windows.cmake" \
      "-DCMAKE_INSTALL_PREFIX=$1" -DCMAKE_C_FLAGS="-std=gnu11 -static-libgcc" \
      -DWITH_EXAMPLES=OFF -DJANSSON_BUILD_DOCS=OFF -DJANSSON_WITHOUT_TESTS=ON -DJANSSON_EXAMPLES=OFF
    quietly cmake --build "$source/build" --target install
  done
)

cross_windows() {
  local tools=$build/conda/windows folder=$build/windows
  need windows
  conda_environment "$tools" gcc_impl_win-64
  export PATH=$PATH:$tools/bin WINEPREFIX=$build/wine WINEDEBUG=-all OMP_WAIT_POLICY=passive
  build_windows_libraries "$build/windows-libraries"
  quietly cmake -S "$root" -B "$folder" --toolchain "$root/cmake/windows.cmake" -DGMMKL_HOSTS=OFF \
    -DGMMKL_STRICT=ON "-DCMAKE_FIND_ROOT_PATH=$build/windows-libraries" -DCMAKE_EXE_LINKER_FLAGS=-static \
    "-DOpenMP_gomp_LIBRARY=$(x86_64-w64-mingw32-gcc -print-file-name=libgomp.a)" \
    "-DOpenMP_pthread_LIBRARY=$(x86_64-w64-mingw32-gcc -print-file-name=libwinpthread.a)"
  quietly cmake --build "$folder"
  x86_64-w64-mingw32-objdump -d "$folder/libgmmkl.a" >"$folder/code.txt"
  grep -q 'vmovupd.*%ymm' "$folder/code.txt"
  if grep -Em 1 'vmov(ap[sd]|dqa).*%[yz]mm' "$folder/code.txt"; then
    echo "That move needs an alignment that Windows' stack lacks." >&2
    return 1
  fi
  WINEPATH=$build/windows-libraries/bin \
    ctest --test-dir "$folder" --output-on-failure --no-tests=error \
    --parallel "$CMAKE_BUILD_PARALLEL_LEVEL" | grep --line-buffered -v '^ *Start '
  find core/src r-package/src/*.c -name '*.c' |
    compile_each x86_64-w64-mingw32-gcc -std=gnu99 -fopenmp -fsyntax-only "${strict[@]}" \
      -Wno-float-conversion
  if x86_64-w64-mingw32-nm -u "$folder/libgmmkl.a" | grep 'timespec.*_get'; then
    echo "Windows' older runtime lacks that function." >&2
    return 1
  fi
  echo "The core and the R glue also pass as C99, which R 4.2 for Windows asks for."
}

cross_macos() {
  conda_environment "$build/conda/zig" zig
  find core/src r-package/src/*.c -name '*.c' | ZIG_GLOBAL_CACHE_DIR=$build/zig-cache \
    compile_each "$build/conda/zig/bin/zig" cc -target aarch64-macos -std=gnu11 "${strict[@]}" \
      -Wno-enum-float-conversion
  echo "The core and the R glue compile for macOS on Arm. Nothing was run."
}

(($# > 0)) || set -- windows macos
for name; do
  say "Cross-compiling for $name"
  "cross_$name"
done
