## -*- texinfo -*-
## @deftypefn  {} {@var{p} =} gmmtest (@var{X}, @var{Y})
## @deftypefnx {} {@var{p} =} gmmtest (@var{X}, @var{Y}, @var{k})
## @deftypefnx {} {@var{p} =} gmmtest (@var{X}, @var{k}, "Group", @var{g}, "Subject", @var{s})
## @deftypefnx {} {[@var{p}, @var{stats}] =} gmmtest (@dots{}, @var{name}, @var{value}, @dots{})
## Test whether the rows of @var{X} and of @var{Y}, or the groups of a study, come from the same
## distribution.  Either of @var{X} and @var{Y} may be a model.  Without an output, it also prints
## what differs.
##
## The test asks whether the groups differ in the features that @code{gmmcompare} uses: in averages,
## spreads, shapes, levels, dependence, sub-populations or local density.  @var{k} is the number of
## components behind those, or several to choose among.  Each kind is measured in standard
## deviations of its own permutations, and the statistic is the 4-norm of those above 0.  For
## independent, complete rows the test is exact, whatever their distribution.  @var{p} is
## (1 + count) / (B + 1), where count is how many of the B permutations gave a statistic at least as
## large.  If there are no more assignments than B, each is taken once.
##
## Rows are a matrix or a table: a cell array whose first row has the names, or a struct of columns.
## Columns may hold numbers, logicals or text, and are matched by name.  One that cannot describe a
## population, such as a name or a time stamp, is left out with a message, and so is one that a
## sample lacks.  A column is compared at the coarser of the samples' precisions.  Gaps may depend
## on the other columns, but not on the missing value itself.  The limits are 2,000 columns, and
## 1,000 levels in one.
##
## @var{stats} has the fields @code{measure}, @code{statistic}, @code{p}, @code{null} (each
## permutation's statistic), @code{null_median}, and @code{design}, which says what was taken to be
## independent.  The score test adds the tables @code{aspects} and @code{variables}, with p-values
## that allow for their other rows.  Two samples add @code{x_fit} and @code{y_fit}, and groups add
## @code{groups} and @code{fits}.  The score test's fits leave each group a little of every
## component, so a divergence between them can be far too low.  @code{gmmplot (stats)} draws the
## null distribution.
##
## @table @asis
## @item @qcode{"Group"}
## The name of a column, or a label for each row of @var{X}, for up to 100 groups.  @var{Y} is left
## out, or [].
##
## @item @qcode{"Subject"}
## The name of a column, or a label for each row of @var{X} and then of any @var{Y}.  Subjects are
## then the units, and have equal weight.  One who is in several groups is compared with itself.
## One with under a tenth of the usual number of rows is left out, with a warning.
##
## @item @qcode{"Given"}
## The names or numbers of columns that hold covariates or batches.  The question is then whether
## the samples differ at equal values of those.
##
## @item @qcode{"Serial"}
## Whether the rows are in time order, so that stretches of them are the units.  By default they are
## if neighbouring rows are alike, and that dies out well within a sample.  Rows that are sorted or
## have a trend are taken as independent, with a message.
##
## @item @qcode{"NumPermutations"}
## B: 999 for the score test and 199 for a divergence, unless given.
##
## @item @qcode{"Measure"} (default @qcode{"score"})
## Or one of those of @code{gmmdiv}.  The statistic is then that divergence between the groups' own
## fits, and every permutation repeats the fits.  That is slower, has less power and takes numbers
## only, but its null median says how large a divergence comes from fitting alone.  It draws equally
## many rows of every subject.
##
## @item @qcode{"Weights"}, @qcode{"WeightType"}
## As for @code{gmmfit}.  For two samples the weights are a column of both, or a cell array with a
## vector for each, in which [] stands for no weights.
##
## @item @qcode{"Fit"}
## A cell array of @code{gmmfit}'s names and values.  The sub-populations then come from such a fit
## of the pooled rows, instead of a rough one.  These pairs may also stand in the call itself, and
## then replace those in the cell array.
##
## @item @qcode{"VariableNames"}
## A cell array with a name for each column of @var{X} and @var{Y}.
##
## @item @qcode{"Method"} (default @qcode{"auto"})
## For a divergence, one of those of @code{gmmkl}.  This, @qcode{"Tol"} and @qcode{"NumDraws"} make
## @qcode{"jeffreys"} the default measure.
##
## @item @qcode{"Tol"} (default @code{1e-2})
## For a divergence, the relative standard error at which @qcode{"auto"} stops drawing.
##
## @item @qcode{"NumDraws"}, @qcode{"Seed"}, @qcode{"Threads"}, @qcode{"Progress"}
## As for @code{gmmkl}.
## @end table
##
## @example
## @group
## X = gmmrnd (gmm ([0.5, 0.5], [0, 4], [1, 1]), 100);
## Y = gmmrnd (gmm ([0.8, 0.2], [0, 5], [1, 1]), 100);
## [p, stats] = gmmtest (X, Y);
## stats.aspects
## subject = kron ((1:10)', ones (20, 1));
## p = gmmtest ([X; Y], "Group", subject > 5, "Subject", subject)
## @end group
## @end example
## @seealso{gmmcompare, gmmdist, gmmlrt, gmmplot}
## @end deftypefn

%!test
%! X = gmmrnd (gmm (1, [0, 0], [1, 1]), 40, "Seed", 1);
%! Y = gmmrnd (gmm (1, [3, 0], [1, 1]), 30, "Seed", 2);
%! [p, stats] = gmmtest (X, Y, 1, "NumPermutations", 19, "Measure", "kl", "Seed", 3,
%!                       "Fit", {"CovType", "diagonal"});
%! [~, same] = gmmtest (X, Y, 1, 19, "Measure", "kl", "Seed", 3, "CovarianceType", "diagonal");
%! assert (same.null, stats.null);
%! assert ([p, stats.p, size(stats.null)], [0.05, 0.05, 19, 1]);
%! assert (stats.null_median, median (stats.null));
%! assert (stats.y_fit.Sigma, var (Y, 1), 1e-12);
%! assert (stats.statistic, gmmkl (stats.x_fit, stats.y_fit), 1e-12);

%!error <"Fit"> gmmtest (rand (9, 1), rand (9, 1), 1, "Fit", 3)
%!error <"Y"> gmmtest (rand (9, 1), rand (9, 2), 1)
%!error <Group> gmmtest (rand (9, 1), "By", 1:9)
%!error <not both> gmmtest (rand (9, 1), rand (9, 1), "Group", 1:9)
%!error <"Weights\{2\}".*9 rows> gmmtest (rand (8, 1), rand (9, 1), "Weights", {[], 1:8})
%!error <"Subject"> gmmtest (rand (8, 1), rand (9, 1), "Subject", 1:8)

## With groups, Y may be left out or empty, and two groups are two samples.
%!test
%! X = gmmrnd (gmm (1, [0, 0], [1, 1]), 70, "Seed", 1);
%! group = [repmat({"a"}, 40, 1); repmat({"b"}, 30, 1)];
%! [p, stats] = gmmtest (X, 2, "Group", group, "Seed", 1);
%! assert (gmmtest (X, [], 2, "Group", group, "Seed", 1), p);
%! assert (gmmtest (X(1:40, :), X(41:70, :), 2, "Seed", 1), p);
%! assert ({stats.measure, stats.groups, size(stats.fits), numel(stats.null)},
%!         {"score", {"a"; "b"}, [2, 1], 999});
%! assert (max (stats.statistic, 0), norm (max (stats.aspects.statistic, 0), 4), 1e-12);

%!test
%! X = gmmrnd (gmm (1, [0, 0], [1, 1]), 70, "Seed", 1);
%! w = 1 + (1:30)' / 30;
%! test = @(weights) gmmtest (X(1:40, :), X(41:70, :), 1, "Weights", weights,
%!                            "WeightType", "sampling", "Seed", 1);
%! assert (test ({[], 1000 * w}), test ([ones(40, 1); w]));

%!test
%! X = sin (1:24)';
%! gmmkl_test.abuse ("gmmtest", X, 1, 3, "Group", mod (1:24, 2), "Subject", mod (1:24, 12));
%! gmmkl_test.abuse ("gmmtest", X, X, 1, 3, "Weights", {[], ones(24, 1)});
