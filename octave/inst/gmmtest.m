## -*- texinfo -*-
## @deftypefn  {} {@var{p} =} gmmtest (@var{X}, @var{Y}, @var{k})
## @deftypefnx {} {[@var{p}, @var{stats}] =} @
## gmmtest (@var{X}, @var{Y}, @var{k}, @var{name}, @var{value}, @dots{})
## Test whether the rows of @var{X} and of @var{Y} come from the same distribution.
##
## The statistic is the divergence between mixtures of @var{k} Gaussians fitted to each.  Every
## permutation of the rows repeats both fits, so the test allows for the error of fitting.  @var{p}
## is (1 + count) / (B + 1), where count is how many of the B permutations gave a statistic at least
## as large.
##
## @var{stats} has the fields @code{measure}, @code{statistic}, @code{p}, @code{null} (each
## permutation's statistic), @code{null_median}, @code{x_fit} and @code{y_fit}.  @code{gmmplot
## (stats)} draws the null distribution.
##
## @table @asis
## @item @qcode{"NumPermutations"} (default @code{199})
## B.
##
## @item @qcode{"Measure"} (default @qcode{"jeffreys"})
## One of those of @code{gmmdiv}.
##
## @item @qcode{"Method"} (default @qcode{"auto"})
## One of those of @code{gmmkl}.
##
## @item @qcode{"Fit"}
## A cell array of @code{gmmfit}'s names and values, for every fit.
##
## @item @qcode{"VariableNames"}
## A cell array with a name for each column of @var{X} and @var{Y}.
##
## @item @qcode{"Tol"} (default @code{1e-2})
## The relative standard error at which @qcode{"auto"} stops drawing.
##
## @item @qcode{"NumDraws"}, @qcode{"Seed"}, @qcode{"Threads"}, @qcode{"Progress"}
## As for @code{gmmkl}.
## @end table
##
## @example
## @group
## X = gmmrnd (gmm ([0.5, 0.5], [0, 4], [1, 1]), 100);
## Y = gmmrnd (gmm ([0.8, 0.2], [0, 5], [1, 1]), 100);
## [p, stats] = gmmtest (X, Y, 2, "NumPermutations", 49);
## [p, stats.statistic, stats.null_median]
## @end group
## @end example
## @seealso{gmmfit, gmmdiv, gmmexplain, gmmplot}
## @end deftypefn

%!test
%! X = gmmrnd (gmm (1, [0, 0], [1, 1]), 40, "Seed", 1);
%! Y = gmmrnd (gmm (1, [3, 0], [1, 1]), 30, "Seed", 2);
%! [p, stats] = gmmtest (X, Y, 1, "NumPermutations", 19, "Measure", "kl", "Seed", 3,
%!                       "Fit", {"CovType", "diagonal"});
%! assert ([p, stats.p, size(stats.null)], [0.05, 0.05, 19, 1]);
%! assert (stats.null_median, median (stats.null));
%! assert (stats.y_fit.Sigma, var (Y, 1), 1e-12);
%! assert (stats.statistic, gmmkl (stats.x_fit, stats.y_fit), 1e-12);

%!error <"Fit"> gmmtest (rand (9, 1), rand (9, 1), 1, "Fit", 3)
%!error <"Y"> gmmtest (rand (9, 1), rand (9, 2), 1)
