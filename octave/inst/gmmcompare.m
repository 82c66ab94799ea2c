## -*- texinfo -*-
## @deftypefn  {} {} gmmcompare (@var{X}, @var{Y})
## @deftypefnx {} {[@var{result}, @var{report}] =} @
## gmmcompare (@var{X}, @var{Y}, @var{k}, @var{name}, @var{value}, @dots{})
## Estimate how far apart the populations behind the rows of @var{X} and of @var{Y} are, with
## confidence intervals, and say which sub-populations and which variables differ.
##
## The divergence between two separate fits is far too high, because each fit follows its own noise.
## Here both samples are refitted from one fit of their pooled rows.  Permuting the labels shows
## what fitting alone adds, and that is subtracted.  Halving the samples gives the interval.  BIC
## chooses among the numbers of components @var{k}, by default @code{1:9}.  A single number fixes
## the model, and the intervals then assume that it is adequate.
##
## If part of @var{X} lies where @var{Y} has no rows, the data cannot bound KL(X || Y): its upper
## limit is then @code{Inf}, and the estimate is likely to be too low.  Jensen-Shannon is never
## above @code{log (2)}, so it can always be estimated.  The rows must be independent, at least 4 in
## each sample, and may hold @code{NaN}.
##
## Without an output, the text @var{report} is printed.  @code{gmmplot (result)} draws the
## comparison.  @var{result} has these fields, with divergences in nats:
##
## @table @code
## @item estimates
## The columns @code{measure}, @code{estimate}, @code{conf_low} and @code{conf_high}.  The rows are
## KL of @var{X} from @var{Y}, the reverse, their sum (Jeffreys), and Jensen-Shannon.
##
## @item p
## That of @code{gmmtest}, for the hypothesis of no difference.
##
## @item x_fit, y_fit
## Models whose components correspond.  The divergence between them still has the bias of fitting.
##
## @item components
## For each, @code{share_x}, @code{share_y}, the @code{log_ratio} of the two, and @code{p_adjusted},
## for a difference in its share, mean or covariance.
##
## @item variables
## For each alone, the @code{estimate} of KL with its interval, and @code{p_adjusted}.  Both tables'
## p-values allow for the number of their rows.
##
## @item level, permutations, n
## The level, the number of permutations, and the two (effective) sample sizes.
##
## @item x_points, y_points
## Up to 1,000 rows of each sample, for the picture.
## @end table
##
## The options are:
##
## @table @asis
## @item @qcode{"Level"} (default @code{0.95})
## The confidence level.  The report names what differs at one minus this.
##
## @item @qcode{"NumPermutations"} (default @code{999})
## The number behind the p-values.
##
## @item @qcode{"Weights"}, @qcode{"WeightType"}
## A column of both samples, or a cell array with a vector for each, and their meaning, as for
## @code{gmmtest}.
##
## @item @qcode{"Fit"}
## A cell array of @code{gmmfit}'s names and values, for the fits of all the variables together.
## They may also stand in the call itself.
##
## @item @qcode{"VariableNames"}
## A cell array with a name for each column of @var{X} and @var{Y}.
##
## @item @qcode{"Seed"}, @qcode{"Threads"}, @qcode{"Progress"}
## As for @code{gmmfit}.
## @end table
##
## @example
## @group
## X = gmmrnd (gmm ([0.5, 0.5], [0, 4], [1, 1]), 300);
## Y = gmmrnd (gmm ([0.8, 0.2], [0, 4], [1, 1]), 200);
## gmmcompare (X, Y)
## result = gmmcompare (X, Y, "Level", 0.9);
## [result.estimates.conf_low(1), result.estimates.conf_high(1)]
## @end group
## @end example
## @seealso{gmmtest, gmmkl, gmmplot}
## @end deftypefn

%!shared X, Y
%! X = gmmrnd (gmm (1, [1, 0], [1, 1]), 400, "Seed", 1);
%! Y = gmmrnd (gmm (1, [0, 0], [1, 1]), 300, "Seed", 2);

## A shift of one sd has a KL of a half.
%!test
%! [r, report] = gmmcompare (X, Y, "VariableNames", {"moved", "%s still"}, "Seed", 3);
%! assert (r.estimates.measure, {"kl"; "kl_reverse"; "jeffreys"; "js"});
%! assert (r.estimates.conf_low(1:3) < [0.5; 0.5; 1] & [0.5; 0.5; 1] < r.estimates.conf_high(1:3));
%! assert (r.variables.p_adjusted' <= 0.05, [true, false]);
%! assert (r.p, gmmtest (X, Y, "Seed", 3));
%! assert ({r.n, r.x_points, r.y_points}, {[400, 300], X, Y});
%! assert (regexp (report, '1 of 2.*\nmoved\* '));
%! assert (evalc ('gmmcompare (X, Y, "VariableNames", {"moved", "%s still"}, "Seed", 3)'), report);

%!test
%! [r, report] = gmmcompare (X(1:40, 1) + 8, Y(1:40, 1), "Seed", 1);
%! assert (r.estimates.conf_high, [Inf; Inf; Inf; log(2)], 1e-12);
%! gmmkl_test.contains (report, "Report Jensen-Shannon");

%!test
%! r = gmmcompare (X, Y, 1, "Weights", {3 * ones(400, 1), []}, "WeightType", "counts");
%! assert (r.n, [1200, 300]);

%!error <"Level"> gmmcompare (X, Y, "Level", 95)
%!error <"Y" has 3 rows> gmmcompare (X, Y(1:3, :))
