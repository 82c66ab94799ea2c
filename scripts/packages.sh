# shellcheck shell=bash
source "$(dirname "$0")/common.sh"
source tests/install/steps.sh
need core hosts tests packages
make_scratch
cd "$scratch"
export OMP_WAIT_POLICY=passive
clone_project

say "C: cmake --install"
quietly cmake -S "$root" -B "$build"
quietly cmake --build "$build" --target gmmkl
use_c_library "$build"
check_r_tarball
check_r_memory
install_r_without_links FALSE
install_octave_package
run_octave_readme
