# shellcheck shell=bash
source "$(dirname "$0")/common.sh"
need core hosts
build_targets r-package octave-mex
say 'The published results in R: demo("published", "gmmkl")'
Rscript -e 'source(system.file("demo", "published.R", package = "gmmkl"))'
say "The published results in Octave: gmmpublished"
run_octave --eval gmmpublished

say "Two flow cytometry samples (GvHD, from mclust): fit five components to each, and compare"
cd "$build"
Rscript "$root/scripts/main-job.R"
run_octave "$root/scripts/main_job.m"
