## -*- texinfo -*-
## @deftypefn  {} {[@var{i}, @var{info}] =} gmmmi (@var{X}, @var{a}, @var{b})
## @deftypefnx {} {[@var{i}, @var{info}] =} gmmmi (@var{model}, @var{a}, @var{b})
## @deftypefnx {} {[@var{i}, @var{info}] =} gmmmi (@dots{}, @var{name}, @var{value}, @dots{})
## The mutual information between two sets of variables, in nats: in the population behind the rows
## of @var{X}, or in a model.
##
## @var{a} and @var{b} are names, numbers or logical masks, with no variable in common.  By default
## @var{b} is all the variables that are not in @var{a}.
##
## @var{X} is a matrix or a table, and may have text and gaps.  @var{info} has
## the @code{estimate}, its interval from @code{conf_low} to @code{conf_high}, and @code{p}, from a
## permutation test of independence, which is at least 0.001.  Dependence that no mixture finds is
## not counted, so the lower limit is surer than the upper.  A row that lacks all of one set takes
## no part, and of more than 100,000 rows a random sample is used.
##
## For a model the result is exact for one Gaussian, and @var{info} has the standard error and
## guaranteed bounds, as for @code{gmmkl}.  These concern the model only.  A fit can be far from its
## data's information, so give the rows if you have them.
##
## @table @asis
## @item @qcode{"Level"} (default @code{0.95})
## For rows, the level of the interval.
##
## @item @qcode{"Weights"}, @qcode{"WeightType"}, @qcode{"VariableNames"}
## For rows, as for @code{gmmfit}.
##
## @item @qcode{"Serial"}
## For rows, whether they are in time order, as for @code{gmmtest}.  By default the rows decide.
##
## @item @qcode{"Tol"} (default @code{1e-3})
## For a model, the standard error at which it stops drawing, as a share of the estimate; with more
## than 32 components, of at least 0.1 nats.
##
## @item @qcode{"NumDraws"}, @qcode{"Seed"}, @qcode{"Threads"}, @qcode{"Progress"}
## As for @code{gmmkl}.  The first is for a model.
## @end table
##
## @example
## x = randn (500, 1);
## [i, info] = gmmmi ([x, x .^ 2 + randn(500, 1)], 1, 2)
## gmmmi (gmm ([0.7, 0.3], [0, 0; 3, 2], eye (2)), 1, 2)
## @end example
## @seealso{gmmentropy, gmmmarginal}
## @end deftypefn

%!shared m
%! m = gmm (1, [0, 0, 0], [1, 0.6, 0; 0.6, 1, 0; 0, 0, 2], "VariableNames", {"x", "Tol", "z"});
%!assert (gmmmi (m, 1, 2), -log (0.8), 1e-14)
%!assert (gmmmi (m, "x", "Tol", "Tol", 0.1), -log (0.8), 1e-14)
%!assert (gmmmi (m, {"x", "z"}, "Seed", 1), -log (0.8), 1e-14)
%!assert (gmmmi (m, [false, false, true], []), 0)
%!assert (gmmmi (gmm ([0.5, 0.5], [0, 0; 50, 50], eye (2)), 1, 2), log (2), 1e-9)

%!test
%! X = gmmrnd (m, 2000, "Seed", 1);
%! [i, info] = gmmmi (X, 1, [2, 3], "Seed", 1);
%! assert (i, -log (0.8), 0.05);
%! assert (info.conf_low < i && i < info.conf_high && info.p == 0.001);
%!test
%! T = {"coin", "copy", "n"; "heads", "up", 500; "tails", "down", 500};
%! assert (gmmmi (T, "coin", "Weights", "n", "WeightType", "counts", "Seed", 1), log (2), 0.02);

%!error <at least 10 rows> gmmmi (magic (4), 1)
%!error <"Level" is for rows> gmmmi (m, 1, "Level", 0.9)
%!error <"x" is in both> gmmmi (m, 1:2, 1)
%!test gmmkl_test.abuse ("gmmmi", m, 1, "z");
