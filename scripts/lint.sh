# shellcheck shell=bash
# Arguments pick among the languages. All are checked, even after one has failed.
source "$(dirname "$0")/common.sh"

files() { find core octave r-package scripts tests -type f -name "$1" | sort; }

lint_c() {
  local flags=(-std=c11 -fopenmp -Wall -Wextra -Wconversion -Werror -Icore/include -Icore/src
    -Itests/core '-DCASES=""' -isystem "$(mkoctfile -p OCTINCLUDEDIR)"
    -isystem "$(Rscript -e 'cat(R.home("include"))')")
  local each=(xargs -P "$CMAKE_BUILD_PARALLEL_LEVEL" -I FILE) status=0
  { files '*.[ch]' && files '*.cc'; } | xargs clang-format --dry-run --Werror || status=1
  # `./run variants` compiles the core and its tests with these warnings.
  files '*.c' | grep -Ev '^(tests/)?core/' |
    "${each[@]}" gcc -O2 -S -o /dev/null "${flags[@]}" FILE || status=1
  # Numerical loops use up any budget of paths that the analyzer gets, so it sets the lint's time.
  files '*.c' | "${each[@]}" clang-tidy --quiet FILE -- "${flags[@]}" -fno-caret-diagnostics \
    -Xclang -analyzer-config -Xclang max-nodes=50000 || status=1
  return $status
}

lint_r() { build_targets r-package && Rscript scripts/lint.R; }

lint_octave() { files '*.m' | run_octave scripts/lint.m; }

lint_shell() { files '*.sh' | xargs shellcheck --external-sources --source-path=.:scripts run .ci/run; }

need core hosts cmocka lint
(($# > 0)) || set -- shell octave r c
failed=()
for language; do
  say "Linting: $language"
  "lint_$language" || failed+=("$language")
done
say "Lint findings in: ${failed[*]:-none}"
((${#failed[@]} == 0))
