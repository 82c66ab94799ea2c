## -*- texinfo -*-
## @deftypefn  {} {@var{D} =} gmmdist (@var{models})
## @deftypefnx {} {@var{D} =} gmmdist (@var{models}, @var{measure}, @var{method})
## @deftypefnx {} {@var{D} =} gmmdist (@dots{}, @var{name}, @var{value}, @dots{})
## The divergences between all pairs of Gaussian mixtures in the cell array @var{models}.
##
## @code{D(i,j)} compares model i with model j, in that order.  For a symmetric measure @var{D} is
## exactly symmetric with a zero diagonal, ready for @code{squareform} and @code{linkage}.  The
## measures and methods are those of @code{gmmdiv}.  A bounded measure that has reached its ceiling
## gives a warning.
##
## @table @asis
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
