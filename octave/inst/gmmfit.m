## -*- texinfo -*-
## @deftypefn  {} {@var{a} =} gmmfit (@var{X}, @var{k})
## @deftypefnx {} {@var{a} =} gmmfit (@var{X}, @var{k}, @var{name}, @var{value}, @dots{})
## @deftypefnx {} {[@var{models}, @var{groups}] =} @
## gmmfit (@var{X}, @var{k}, "By", @var{labels}, @dots{})
## Fit a mixture of @var{k} Gaussians to the rows of @var{X} by maximum likelihood.
##
## A vector is one variable.  NaN and NA mark missing values, which are fitted exactly and not
## dropped.  @var{X} may also be data in pieces, from @code{gmmchunks}, or a table: a cell array
## whose first row has the names, as @code{csv2cell} gives it, or a struct of columns.  Every
## function that takes rows takes a table, and options may name its columns.
##
## Several values of @var{k}, @qcode{"CovarianceType"} or @qcode{"SharedCovariance"} are compared,
## and the best fit is returned.  @code{gmmfit (@var{X})} chooses @var{k} and the family of
## covariances by BIC.  Six families depend on the columns' units (EII, VII, EVE, VVE, EEV and VEV),
## and so may that choice.  Options' names may be in any case.
##
## @table @asis
## @item @qcode{"K"}
## The same as @var{k}, which may be left out or @code{[]}.  It is then 1 to 9, and more while the
## new components are clusters of their own.  With a @qcode{"Start"}, it is the start's.
##
## @item @qcode{"CovarianceType"}
## @qcode{"full"}, @qcode{"diagonal"}, @qcode{"spherical"}, @qcode{"factor"}, one of mclust's 14
## codes such as @qcode{"VEV"}, or a cell array of these.  @qcode{"auto"} stands for all.  The
## default is @qcode{"full"} for one @var{k}, @qcode{"auto"} for several or with @qcode{"Labels"},
## and a fitted start's own family.
##
## @item @qcode{"Factors"}
## The number of factors in a @qcode{"factor"} covariance, which is a few loadings and a variance
## for each variable.  By default the criterion chooses it.  The fit has it as @code{NumFactors}.
##
## @item @qcode{"Labels"}
## A label for each row, with NaN or empty text where it is unknown, or the name of the column that
## holds them.  Labelled rows stay in their components, which follow the sorted labels.  A larger
## @var{k} adds components for unlabelled rows alone.
##
## @item @qcode{"SharedCovariance"} (default @code{false})
## Whether all components have the same covariance.
##
## @item @qcode{"Criterion"} (default @qcode{"bic"})
## What chooses among several candidates: @qcode{"bic"}, @qcode{"aic"} or @qcode{"icl"}.
##
## @item @qcode{"Start"}
## A model, a label for each row, a k-by-d matrix of means, or one of @code{fitgmdist}'s words, such
## as @qcode{"plus"}.  By default several kinds of start are tried.
##
## @item @qcode{"Replicates"}
## The number of starts.  The default depends on the size of the problem.
##
## @item @qcode{"MaxIter"} (default @code{2000})
## The most iterations.  Stopping there gives a warning.
##
## @item @qcode{"TolFun"} (default @code{1e-10})
## The gain in log-likelihood per row at which to stop.  With a @qcode{"Start"}, 0 runs exactly
## @qcode{"MaxIter"} plain EM steps.
##
## @item @qcode{"RegularizationValue"} (default @code{0})
## Added to each variance.  It is not needed to keep covariances positive definite.
##
## @item @qcode{"Weights"}
## A weight for each row, or the number or name of the column of @var{X} that holds them.
##
## @item @qcode{"WeightType"}
## @qcode{"counts"} if a row of weight 3 was observed three times, or @qcode{"sampling"} if only the
## ratios of the weights matter.  Weights that sum to 1 or to the number of rows are sampling
## weights by default.  For any others, a choice among candidates, a test, an interval and a
## standard error need to be told.
##
## @item @qcode{"Noise"} (default @code{false})
## Whether to add a uniform component over the columns' ranges, which takes outliers.
##
## @item @qcode{"Prior"} (default @code{0})
## The worth, in rows, of a prior that keeps each covariance regular.
##
## @item @qcode{"Fixed"}
## Any of @qcode{"weights"}, @qcode{"means"} and @qcode{"covariances"}, which then stay as in
## @qcode{"Start"}.
##
## @item @qcode{"Resolution"}
## The step to which each column was rounded, or 0 for none.  No component is narrower than the
## rounding.  By default each tied value gets a width from its neighbours.
##
## @item @qcode{"By"}
## A group for each row: numbers, logical values, strings or the rows of a char matrix; or the names
## of columns that hold them.  Rows without a group are left out, with a message.
## @var{models} is then a cell array with a fit for each of the sorted @var{groups}.
##
## @item @qcode{"VariableNames"}
## A cell array with a name for each column.  A first column of row numbers is left out if its
## name is empty, or one that readers of files give it, such as @qcode{"X"}.
##
## @item @qcode{"Display"}
## @qcode{"off"}, @qcode{"final"} to print the log-likelihood, or @qcode{"iter"} to show progress
## and then print it for each iteration of the best run.
##
## @item @qcode{"Options"}
## A struct, whose fields @code{MaxIter}, @code{TolFun} and @code{Display} are used.
##
## @item @qcode{"Seed"}, @qcode{"Threads"}, @qcode{"Progress"}
## As for @code{gmmkl}.
## @end table
##
## The result is a model (see @code{gmm}) with these further fields:
##
## @table @asis
## @item @code{NegativeLogLikelihood}, @code{AIC}, @code{BIC}, @code{NumParameters}
## Smaller criteria are better.
## @item @code{Converged}, @code{NumIterations}, @code{Trace}
## @code{Trace} is the log-likelihood before and after each iteration.
## @item @code{NumStarts}, @code{NumStartsAtBest}, @code{NumPasses}
## The starts that were tried, how many reached the best value, and the work of the whole fit in
## passes over the rows.
## @item @code{Entropy}
## How sure the rows are of their components, from 0 to 1.
## @item @code{Noise}, @code{NoiseBox}
## The noise component's share of the rows, and its limits.
## @item @code{WeightType}, @code{Prior}, @code{RegularizationValue}, @code{Fixed}
## What was maximised.
## @item @code{Collapsed}
## Which components are a point mass or have a singular direction.
## @item @code{NumObservations}, @code{NumMissing}, @code{Resolution}
## The rows, the missing values and the rounding steps.
## @item @code{CovarianceType}, @code{SharedCovariance}, @code{ModelName}
## The family that was chosen, and mclust's code for it.
## @item @code{Criterion}, @code{Selection}
## What chose it, and a struct array of all the candidates.
## @end table
##
## The arguments of @code{fitgmdist} are taken too, but the result is a struct, and
## @qcode{"TolFun"} is a gain per row.  @code{gmdistribution (a.mu, a.Sigma, a.ComponentProportion)}
## makes the object.
##
## @example
## @group
## X = gmmrnd (gmm ([0.6, 0.4], [0, 0; 5, 3], eye (2)), 500);
## a = gmmfit (X, 1:4);
## a.mu
## [a.Selection.BIC]
## @end group
## @end example
## @seealso{gmm, gmmposterior, gmmkl, gmmplot, gmmchunks}
## @end deftypefn

%!test
%! X = [1, 2; 3, 1; 2, 7; 8, 3; 4, 4] + sqrt ([2, 3; 5, 7; 11, 13; 17, 19; 23, 29]);
%! a = gmmfit (X, 1);
%! assert (a.mu, mean (X), 1e-12);
%! assert (a.Sigma, cov (X, 1), 1e-12);
%! assert (a.NegativeLogLikelihood, 2.5 * (log (det (2 * pi * cov (X, 1))) + 2), 1e-10);
%! assert ([a.AIC, a.BIC], 2 * a.NegativeLogLikelihood + 5 * [2, log(5)], 1e-10);

%!error <"Replicate"> gmmfit (rand (20, 2), 1, "Replicate", 3)
%!error <"MaxIter" has no value> gmmfit (rand (20, 2), 1, "MaxIter")
%!error <"By"> [a, b] = gmmfit (rand (20, 2), 1);
