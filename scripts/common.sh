# shellcheck shell=bash
# What every task shares. Tasks run from the top of the project.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD
build=$root/build
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}
# R compiles the core anew for each installation, with the same command. The cache does that once.
export PATH=/usr/lib/ccache:$PATH CCACHE_DIR=$build/ccache CCACHE_NOHASHDIR=1

say() { printf '\n== %s\n' "$*"; }

# Shows a command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) && return
  printf '%s\nThis failed: %s\n' "$output" "$*" >&2
  return 1
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Installs what is missing of these groups of debian-packages.txt.
need() {
  local packages package missing=()
  packages=$(awk -v groups=" $* " 'index(groups, " " $1 " ") { for (i = 2; i <= NF; i++) print $i }' \
    "$root/scripts/debian-packages.txt" | sort -u | xargs)
  if ! command -v apt-get >/dev/null; then
    say "This system has no apt-get. The task needs its equivalents of these Debian packages:"
    echo "$packages"
    return
  fi
  for package in $packages; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  say "Installing with apt-get: ${missing[*]}"
  # A broken third-party source should not stop an installation that does not need it.
  as_root apt-get update -qq || true
  quietly as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}"
}

# Builds these CMake targets, and makes the packages visible to Rscript and run_octave.
build_targets() {
  say "Building in build/"
  quietly cmake -S "$root" -B "$build" -DGMMKL_HOSTS=ON -DGMMKL_TESTS=ON
  quietly cmake --build "$build" --target "$@"
  export R_LIBS=$build/r-library${R_LIBS:+:$R_LIBS}
  export OCTAVE_PATH=$build/octave/inst
}

run_octave() { octave-cli --norc --no-history --quiet "$@"; }

# Sets `scratch` to a new folder outside the project, which goes when the script ends.
make_scratch() {
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
}

# Makes an environment in a folder, from conda-forge's packages, unless it is there.
conda_environment() {
  [[ -d $1/conda-meta ]] ||
    quietly micromamba create --yes --override-channels --channel conda-forge --prefix "$@"
}

need_micromamba() {
  command -v micromamba >/dev/null && return
  echo "This task needs micromamba on the PATH." >&2
  return 1
}
