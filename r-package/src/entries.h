/* Every entry point r_<name>, with its number of arguments. */
// clang-format off
#include "area/use.inc"
#include "area/divergence.inc"
#include "area/study.inc"
#include "area/fit.inc"
#include "area/family.inc"
#include "area/compare.inc"
#include "area/plots.inc"
#include "area/hosts.inc"
