## -*- texinfo -*-
## @deftypefn  {} {@var{steps} =} gmmlrt (@var{X})
## @deftypefnx {} {@var{steps} =} gmmlrt (@var{X}, @var{k}, @var{B})
## @deftypefnx {} {@var{steps} =} gmmlrt (@dots{}, @var{name}, @var{value}, @dots{})
## Test the number of components, by the parametric bootstrap of the likelihood ratio.
##
## Each of the ascending numbers @var{k}, by default 1 to 5, is tested against the next, and a
## single one against one more.  @var{steps} has a row for each step in its fields @code{k},
## @code{statistic} (twice the gain in log-likelihood) and @code{p_value}.  Take the first @var{k}
## that is not rejected.
##
## The @var{B} samples of a step are drawn from the fit with fewer components, with the data's own
## gaps, rounding and weights.  The larger model is found by splitting components of the smaller, in
## the same way for the data and for the samples.  So a statistic that is not significant may be
## below twice the difference between two calls of @code{gmmfit}.  A step ends early once a tenth
## of @var{B} samples, and 20 at least, have reached its statistic, which keeps the test exact.
##
## @table @asis
## @item @qcode{"NumBootstraps"} (default @code{199})
## The same as @var{B}.
##
## @item @qcode{"Fit"}
## A cell array of @code{gmmfit}'s names and values, with one family of covariances.  They are full
## unless it says otherwise, or there are at most two rows per variable.  These pairs may also stand
## in the call itself.
##
## @item @qcode{"Weights"}, @qcode{"WeightType"}, @qcode{"VariableNames"}
## @itemx @qcode{"Seed"}, @qcode{"Threads"}, @qcode{"Progress"}
## As for @code{gmmfit}.
## @end table
##
## @example
## @group
## X = gmmrnd (gmm ([0.6, 0.4], [0, 4], [1, 1]), 200);
## steps = gmmlrt (X, 1:3, "SharedCovariance", true)
## @end group
## @end example
## @seealso{gmmfit, gmmtest}
## @end deftypefn

%!shared X
%! X = gmmrnd (gmm ([0.6, 0.4], [0, 6], [1, 1]), 120, "Seed", 1);

%!test
%! steps = gmmlrt (X, 1:3, 19, "SharedCovariance", true, "Seed", 1);
%! loglik = @(k) sum (gmmlogpdf (gmmfit (X, k, "SharedCovariance", true, "Seed", 1), X));
%! assert ({steps.k, steps.p_value(1)}, {[1; 2], 0.05});
%! assert (steps.statistic(1), 2 * (loglik (2) - loglik (1)), 1e-3);
%! assert (gmmlrt (X, 1:3, "NumBootstraps", 19, "Fit", {"SharedCov", true}, "Seed", 1), steps);

%!error <"K" must ascend> gmmlrt (X, [3, 1])
%!error <"NumBootstraps"> gmmlrt (X, 1, 0)
%!error <"Nonsense"> gmmlrt (X, 1, "Nonsense", 2)

%!test gmmkl_test.abuse ("gmmlrt", X(1:20), 1, 2, "SharedCovariance", true);
