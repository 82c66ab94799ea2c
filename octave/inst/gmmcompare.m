## -*- texinfo -*-
## @deftypefn  {} {} gmmcompare (@var{X}, @var{Y})
## @deftypefnx {} {[@var{result}, @var{report}] =} @
## gmmcompare (@var{X}, @var{Y}, @var{k}, @var{name}, @var{value}, @dots{})
## @deftypefnx {} {@var{result} =} gmmcompare (@var{X}, "Group", @var{g}, @dots{})
## Estimate how far apart the populations behind samples are, with confidence intervals, and say
## which variables, pairs of variables and sub-populations differ.
##
## @var{X} and @var{Y} are matrices or tables with at least 4 rows, and one may be a model.  The
## help of @code{gmmtest} says which columns are taken, and how studies are treated.
##
## A divergence depends only on the ratio of two densities.  Its logarithm is the log odds that a
## row belongs to @var{X}, and is fitted directly, by a logistic regression on features that a
## Gaussian mixture of the pooled rows supplies.  @var{k} is its number of components, or several to
## choose among.  The populations need not be mixtures themselves.
##
## If part of @var{X} lies where @var{Y} has no rows, the data cannot bound KL(X || Y): its upper
## limit is then @code{Inf}, and the estimate is likely to be too low.  Jensen-Shannon is never
## above @code{log (2)}, so it can always be estimated.
##
## Without an output, the text @var{report} is printed.  @code{gmmplot (result)} draws the
## comparison.  @var{result} has these fields.  Divergences are in nats, and p-values that are
## called adjusted allow for the other rows of their table.
##
## @table @code
## @item estimates
## The columns @code{measure}, @code{estimate}, @code{conf_low} and @code{conf_high}.  The rows are
## KL of @var{X} from @var{Y}, the reverse, their sum (Jeffreys), Jensen-Shannon, and the total
## variation.  One minus the last is the share of the two populations that overlaps.
##
## @item p, aspects
## Those of @code{gmmtest}, for the hypothesis of no difference.
##
## @item variables
## For each alone: the @code{estimate} of KL with its interval, @code{p_adjusted}, @code{js},
## @code{jeffreys} (the population stability index), the shares @code{missing_x} and
## @code{missing_y} with their adjusted @code{p_missing}, the @code{shift} of the mean of @var{X} in
## standard deviations within the samples, and the @code{level} whose share changed most.
##
## @item levels
## The share of every level in each sample.
##
## @item pairs
## Up to 20 pairs of variables, those that go together most differently first, with
## @code{p_adjusted} and the correlations of their normal scores.
##
## @item components, clusters
## For each component, and for each cluster of them: @code{share_x}, @code{share_y}, their
## @code{log_ratio} with its interval and @code{p_share}, and @code{p_adjusted} for a difference in
## share, place or shape.
##
## @item x_fit, y_fit
## Models of the measured columns, whose components correspond.  They describe the samples; the
## divergence between them has the bias of fitting.
##
## @item shares, subjects
## With @qcode{"Subject"}, a matrix of subjects by components, and the names of its rows.
##
## @item log_ratios
## In @code{x} and @code{y}, for each row, the log of how much likelier it is in the population of
## @var{X}.
##
## @item level, permutations, n, design
## The level, the number of permutations, the two effective sizes, and what was taken to be
## independent.
##
## @item x_points, y_points, point_ratios
## Up to 1,000 rows of each sample, for the picture.  Remove them before sharing a result whose data
## are private.
## @end table
##
## With more than two groups, @var{result} has a cell array of such @code{comparisons}, the names of
## their @code{groups}, and that of the @code{reference}, whose rows then get no log ratios.
##
## The options are:
##
## @table @asis
## @item @qcode{"Group"}
## The name of a column, or a label for each row of @var{X}.  @var{Y} is left out, or [].  Each
## group is compared, as @var{X}, with the reference.
##
## @item @qcode{"Reference"}
## One of the groups; by default the first in sorted order.
##
## @item @qcode{"Level"} (default @code{0.95})
## The confidence level.  The report names what differs at one minus this.
##
## @item @qcode{"NumPermutations"} (default @code{999})
## The number behind the p-values.
##
## @item @qcode{"Subject"}, @qcode{"Given"}, @qcode{"Serial"}
## Subjects, covariates and time order, as for @code{gmmtest}.
##
## @item @qcode{"Weights"}, @qcode{"WeightType"}, @qcode{"Fit"}, @qcode{"VariableNames"}
## As for @code{gmmtest}.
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
## rows = struct ("value", [X; Y], "batch", ceil ((1:500)' / 100));
## gmmcompare (rows, "Group", "batch", "Reference", 5)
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
%! assert (r.estimates.measure, {"kl"; "kl_reverse"; "jeffreys"; "js"; "tv"});
%! assert (r.estimates.conf_low(1:3) < [0.5; 0.5; 1] & [0.5; 0.5; 1] < r.estimates.conf_high(1:3));
%! assert (r.variables.p_adjusted' <= 0.05, [true, false]);
%! assert (r.p, gmmtest (X, Y, "Seed", 3));
%! assert ({r.n, r.x_points, r.y_points}, {[400, 300], X, Y});
%! assert (regexp (report, '1 of 2.*\nmoved\* '));
%! assert (evalc ('gmmcompare (X, Y, "VariableNames", {"moved", "%s still"}, "Seed", 3)'), report);

%!test
%! [r, report] = gmmcompare (X(1:40, 1) + 8, Y(1:40, 1), "Seed", 1);
%! assert (r.estimates.conf_high, [Inf; Inf; Inf; log(2); 1], 1e-12);
%! gmmkl_test.contains (report, "Report Jensen-Shannon");

%!test
%! r = gmmcompare (X, Y, 1, "Weights", {3 * ones(400, 1), []}, "WeightType", "counts");
%! assert (r.n, [1200, 300]);

## Tables, in groups, given a batch that is uneven between them.
%!test
%! arm = [repmat({"new"}, 400, 1); repmat({"old"}, 150, 1); repmat({"same"}, 150, 1)];
%! late = [mod(1:400, 4) > 0, mod(1:300, 4) == 0]';
%! rows = struct ("arm", {arm}, "late", late, "value", [X(:, 1); Y(:, 1)] + 3 * late);
%! r = gmmcompare (rows, "Group", "arm", "Reference", "old", "Given", "late", "Seed", 1);
%! assert ({r.groups(:), r.reference}, {{"new"; "same"}, "old"});
%! assert (cellfun (@(one) one.estimates.estimate(1), r.comparisons(:)), [0.5; 0], 0.25);

%!test
%! r = gmmcompare (gmm (1, [0, 0], [1, 1]), X, "Seed", 1);
%! assert (r.estimates.estimate(1), 0.5, 0.15);

%!error <"Level"> gmmcompare (X, Y, "Level", 95)
%!error <"Y" has 3 rows> gmmcompare (X, Y(1:3, :))
