# shellcheck shell=bash
source "$(dirname "$0")/common.sh"
need core hosts cmocka tests
build_targets all

say "Testing"
# Tests run side by side, so a waiting thread must give up its core.
OMP_WAIT_POLICY=passive ctest --test-dir "$build" --output-on-failure --no-tests=error \
  --parallel "$CMAKE_BUILD_PARALLEL_LEVEL" "$@"
