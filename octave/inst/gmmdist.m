## -*- texinfo -*-
## @deftypefn  {} {@var{D} =} gmmdist (@var{models})
## @deftypefnx {} {@var{D} =} gmmdist (@var{models}, @var{measure}, @var{method})
## @deftypefnx {} {@var{D} =} gmmdist (@dots{}, @var{name}, @var{value}, @dots{})
## @deftypefnx {} {[@var{D}, @var{labels}] =} gmmdist (@var{X}, "By", @var{by}, @dots{})
## The divergences between all pairs of Gaussian mixtures in the cell or struct array @var{models},
## or between the populations behind the samples in @var{X}.
##
## @code{D(i,j)} compares model i with model j, in that order.  For a symmetric measure @var{D} is
## exactly symmetric with a zero diagonal, ready for @code{squareform} and @code{linkage}.  The
## measures and methods are those of @code{gmmdiv}.  A bounded measure that has reached its ceiling
## gives a warning.
##
## Two fits of one population are far apart if the samples are small.  With @qcode{"By"} there is no
## such bias: the distances come from log ratios that are fitted directly, as in @code{gmmcompare},
## and @var{X} may be any matrix or table that it takes.  The measure may then be @qcode{"kl"},
## @qcode{"jeffreys"}, @qcode{"js"}, @qcode{"sqrt_js"}, @qcode{"hellinger"} or @qcode{"tv"}.
##
## @table @asis
## @item @qcode{"By"}
## The name of a column, or a label for each row of @var{X}, for up to 5,000 samples of at least 5
## rows.  @var{labels} gives their order in @var{D}.  Every other column is a variable, so leave out
## any that describe a whole sample, such as its condition.
##
## @item @qcode{"K"}, @qcode{"Fit"}, @qcode{"Weights"}, @qcode{"WeightType"}
## With @qcode{"By"}, as for @code{gmmtest}; so is @qcode{"VariableNames"}.
##
## @item @qcode{"Against"}
## A second cell array of models, for the columns of @var{D}.
##
## @item @qcode{"Measure"} (default @qcode{"jeffreys"})
## The same as @var{measure}.
##
## @item @qcode{"Method"} (default @qcode{"auto"})
## The same as @var{method}.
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
## models = @{gmm(1, 0, 1), gmm(1, 1, 1), gmm([0.5, 0.5], [0, 4], [1, 1])@};
## D = gmmdist (models)
## gmmdist (models, "kl", "va", "Against", models(1))
## X = [gmmrnd(models@{1@}, 200); gmmrnd(models@{2@}, 100)];
## gmmdist (X, "By", ceil ((1:300)' / 100))
## @end group
## @end example
## @seealso{gmmdiv, gmmfit, gmmtest}
## @end deftypefn

%!shared models, gaps
%! models = {gmm(1, 0, 1), gmm(1, 1, 1), gmm(1, 5, 1)};
%! gaps = [0; 1; 5] - [0, 1, 5];
%!assert (gmmdist (models), gaps .^ 2, 1e-12)
%!assert (gmmdist ([models{:}], "mw2"), abs (gaps), 1e-12)
%!assert (gmmdist (models, "Against", models(2:3)), gaps(:, 2:3) .^ 2, 1e-12)
%!assert (gmmdist (models, "kl", "va", "against", models{3}), gaps(:, 3) .^ 2 / 2, 1e-12)

%!error <models\{2\}> gmmdist ({models{1}, 4})
%!error <Against\{1\}> gmmdist (models, "Against", {gmm(1, [0, 0], [1, 1])})
%!error <cell array of models> gmmdist (rand (3))
%!error <last output> [D, labels] = gmmdist (models);
%!error <"Method"> gmmdist (rand (20, 1), "kl", "va", "By", mod (1:20, 2))

%!test
%! X = [gmmrnd(models{2}, 2000, "Seed", 1); gmmrnd(models{1}, 4000, "Seed", 2)];
%! [D, labels] = gmmdist (X, "By", kron ([7; 3; 5], ones (2000, 1)), "K", 1, "Seed", 1);
%! assert (labels, [3; 5; 7]);
%! assert (D, [0, 0, 1; 0, 0, 1; 1, 1, 0], 0.2);

## Models that were built and models that were fitted go into one struct array.
%!test
%! fitted = gmmfit ([1; 3], 1, "Resolution", 0);
%! assert (gmmdist ([models{1}, fitted]), [0, 4; 4, 0], 1e-9);

%!test gmmkl_test.abuse ("gmmdist", sin (1:24)', "By", mod (1:24, 2), "K", 1);
