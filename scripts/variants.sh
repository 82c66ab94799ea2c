# shellcheck shell=bash
# The core's tests in other builds, all with warnings as errors. Arguments pick among them.
source "$(dirname "$0")/common.sh"
source tests/install/steps.sh
export OMP_WAIT_POLICY=passive

build_variant() {
  local name=$1 target=$2
  quietly cmake -S "$root" -B "$build/$name" -DGMMKL_HOSTS=OFF -DGMMKL_STRICT=ON "${@:3}"
  quietly cmake --build "$build/$name" --target "$target"
}

# Takes a name, ctest's two arguments that pick the tests, and CMake's arguments.
test_variant() {
  build_variant "$1" all "${@:4}"
  ctest --test-dir "$build/$1" --output-on-failure --no-tests=error "$2" "$3" \
    --parallel "$CMAKE_BUILD_PARALLEL_LEVEL" | grep --line-buffered -v '^ *Start '
}

# Unpacks the Arm builds of the tests' libraries, without changing the system's package state.
fetch_arm_libraries() (
  [[ -d $1/usr ]] && return
  mkdir -p "$1/lists/partial" && cd "$1"
  options=(-o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "Dir::State::Lists=$1/lists"
    -o "Dir::Cache=$1" -o Dir::State::Status=/dev/null -o APT::Sandbox::User="$(id -un)")
  apt-get "${options[@]}" update -qq || true
  quietly apt-get "${options[@]}" download libcmocka0 libcmocka-dev libjansson4 libjansson-dev
  for package in ./*.deb; do dpkg-deb --extract "$package" .; done
  rm -rf lists ./*.bin ./*.deb
)

variant_sanitize() { test_variant sanitize -L core -DCMAKE_C_COMPILER=gcc -DGMMKL_SANITIZE=ON; }

# Takes a name, a compiler and whether to use OpenMP. The two slowest tests are left to the others.
compiler_variant() {
  test_variant "$1" -E 'failures|threads' "-DCMAKE_C_COMPILER=$2" "-DGMMKL_OPENMP=$3"
  use_c_library "$build/$1"
}

variant_clang() { compiler_variant clang clang ON; }
variant_clang_serial() { compiler_variant clang-serial clang OFF; }

variant_neon() {
  if [[ $(uname -m) == aarch64 ]]; then
    echo "This processor runs the NEON kernels in every other test."
    return
  fi
  need arm
  fetch_arm_libraries "$build/arm-libraries"
  echo "The NEON kernels run under qemu-user, which is too slow for the longer tests."
  test_variant neon -R 'kernels|elementary|linalg|model|sample|fit_steps|fit_groups' \
    --toolchain "$root/cmake/aarch64.cmake" \
    "-DCMAKE_FIND_ROOT_PATH=$build/arm-libraries;/usr/aarch64-linux-gnu"
}

variant_avx512() {
  if [[ $(uname -m) != x86_64 ]]; then
    echo "The AVX-512 kernels are not built for this processor."
  elif grep -qw avx512f /proc/cpuinfo; then
    echo "This processor runs the AVX-512 kernels in every other test."
  else
    echo "This processor lacks AVX-512. Those kernels are compiled, and run only through SIMDe."
    build_variant simde test-simde -DCMAKE_C_COMPILER=gcc -DGMMKL_OPENMP=OFF
    echo "They pass."
  fi
}

need core cmocka variants
make_scratch
# Each compiles the core anew, so one stands for both clang and no OpenMP, as on macOS.
(($# > 0)) || set -- sanitize clang-serial neon avx512
for name; do
  say "Variant: $name"
  "variant_${name//-/_}"
done
