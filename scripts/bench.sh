# shellcheck shell=bash
source "$(dirname "$0")/common.sh"
if [[ " $* " == *" --help "* ]]; then
  cat <<USAGE
usage: ./run bench [--quick] [--write] [SECTION...]

  --quick   tiny sizes, only to see that the sections work
  --write   put the tables into their pages under docs/
  sections  $(basename -s .R tests/bench/sections/*.R | xargs); all but intervals by default
USAGE
  exit
fi
need core hosts bench
build_targets r-package octave-mex
mkdir -p "$build/bench"
gcc -O2 -march=native -fopenmp tests/bench/peers/peak.c -o "$build/bench/peak"
make -s -C "$build/bench" -f /dev/null "VPATH=$root/tests/bench/peers" armadillo \
  CXXFLAGS="-O3 -march=native -fopenmp -DARMA_NO_DEBUG -DARMA_DONT_USE_WRAPPER" LDLIBS=-lopenblas

export BENCH_PYTHON=/usr/bin/python3
if command -v micromamba >/dev/null &&
  conda_environment "$build/conda/python" scikit-learn pillow; then
  BENCH_PYTHON=$build/conda/python/bin/python
fi
# OpenBLAS then picks the best kernels that the processor has.
unset OPENBLAS_CORETYPE
export BENCH_PROGRAMS=$build/bench OMP_NUM_THREADS=2 OPENBLAS_NUM_THREADS=2
cd tests/bench
Rscript bench.R "$@"
