## -*- texinfo -*-
## @deftypefn  {} {[@var{labels}, @var{P}] =} gmmclassify (@var{fits}, @var{X})
## @deftypefnx {} {[@var{labels}, @var{P}, @var{recordings}] =} @
## gmmclassify (@var{fits}, @var{X}, @var{name}, @var{value}, @dots{})
## Discriminant analysis: which of several groups each row of @var{X} came from.
##
## @var{fits} is a cell array with a Gaussian mixture for each group, as @code{gmmfit} gives with
## @qcode{"By"}.  A row goes to the group for which the prior times the density is largest.  With
## one component a group, that is quadratic discriminant analysis.  @var{labels} holds each row's
## place in @var{fits}, and @var{P} has a column of probabilities for each group.  A row with
## missing values is judged by those that it has.
##
## The option @qcode{"Priors"} has a number for each group, of which only the ratios matter.  The
## default is the groups' sizes, @code{NumObservations}, or equal priors for models that have none.
##
## @qcode{"By"} gives each row's recording, or names a table's columns that do.  The results then
## have a row for each of the sorted @var{recordings}.  A recording's rows are taken as independent,
## so @var{P} is too sure where they are not.
## @qcode{"Threads"} and @qcode{"VariableNames"} are as for @code{gmmposterior}.
##
## @example
## @group
## X = [randn(60, 2); 3 + 2 * randn(40, 2)];
## [fits, groups] = gmmfit (X, 1, "By", repelem (@{"low", "high"@}, [60, 40]));
## groups(gmmclassify (fits, [0, 0; 4, 4]))
## @end group
## @end example
## @seealso{gmmfit, gmmsummary, gmmplot}
## @end deftypefn

%!test
%! fits = {gmm(1, -1, 1), gmm(1, 1, 1)};
%! chance = @(odds) [1, odds] / (1 + odds);
%! assert (nthargout (2, @gmmclassify, fits, 0.3), chance (exp (0.6)), 1e-14);
%! [fits{1}.NumObservations, fits{2}.NumObservations] = deal (90, 10);
%! [labels, P] = gmmclassify (fits, [0.3; 2; NaN]);
%! assert (P, [chance(exp (0.6) / 9); chance(exp (4) / 9); 0.9, 0.1], 1e-14);
%! assert (labels, [1; 2; 1]);
%! assert (gmmclassify ([fits{:}], 0.3), 1);
%! assert (gmmclassify (fits, 0.3, "Priors", [1, 1]), 2);

%!test
%! fits = {gmm(1, -1, 1), gmm(1, 1, 1)};
%! [labels, P, recordings] = gmmclassify (fits, [2; -1; -0.5; 0.2], "By", {"q", "p", "q", "p"});
%! assert ({labels, recordings}, {[1; 2], {"p"; "q"}});
%! assert (P(:, 2), 1 ./ (1 + exp (-2 * [-0.8; 1.5])), 1e-14);

%!test gmmkl_test.abuse ("gmmclassify", {gmm(1, 0, 1), gmm(1, 1, 1)}, 1:3, "Priors", [1, 2]);
%!error <"Priors"> gmmclassify ({gmm(1, 0, 1)}, 0, "Priors", [1, 2])
%!error id=gmmkl:argument gmmclassify ({}, 0)
%!error id=gmmkl:mismatch gmmclassify ({gmm(1, 0, 1), gmm(1, [0, 0], eye (2))}, 0)
