# shellcheck shell=bash
source "$(dirname "$0")/common.sh"
need core hosts
build_targets r-package octave-mex
cd "$build"
say "Two flow cytometry samples (GvHD, from mclust), compared in R: gmm_compare"
Rscript "$root/scripts/main-job.R"
say "The same in Octave: gmmcompare"
run_octave "$root/scripts/main_job.m"

say 'The published results in R: demo("published", "gmmkl")'
Rscript -e 'source(system.file("demo", "published.R", package = "gmmkl"))'
say "The published results in Octave: gmmpublished"
run_octave --eval gmmpublished
