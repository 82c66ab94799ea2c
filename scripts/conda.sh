# shellcheck shell=bash
# The packages' installation tests, on conda-forge's current R and Octave.
source "$(dirname "$0")/common.sh"
source tests/install/steps.sh

# Runs this script again inside an environment, which it first makes from the other arguments.
inside() {
  local prefix=$build/conda/$1
  say "conda-forge: ${*:2}"
  conda_environment "$prefix" "${@:2}"
  micromamba run --prefix "$prefix" bash "$root/scripts/conda.sh" "$1" "$scratch"
}

export OMP_WAIT_POLICY=passive
if (($# == 0)); then
  need_micromamba
  need core hosts packages
  make_scratch
  clone_project
  inside r r-base r-jsonlite r-generics r-testthat r-callr r-withr r-mclust r-clusterr r-remotes \
    r-knitr r-rmarkdown r-flexmix r-mixtools r-mvtnorm r-mirai r-pkgbuild r-mass r-nlme
  inside octave octave
  exit
fi

scratch=$2
cd "$scratch"
if [[ $1 == r ]]; then
  R --version | sed -n 1p
  # conda-forge's R compiles every package with this flag.
  _R_CHECK_COMPILATION_FLAGS_KNOWN_=-march=nocona check_r_tarball
  install_r_without_links TRUE
else
  # This mkoctfile remembers the paths of the machine that built it.
  export OCTAVE_HOME=$CONDA_PREFIX CC=gcc CXX=g++ CXXLD=g++
  run_octave --version | sed -n 1p
  install_octave_package
fi
