## -*- texinfo -*-
## @deftypefn  {} {@var{a} =} gmm (@var{weights}, @var{mu}, @var{Sigma})
## @deftypefnx {} {@var{a} =} gmm (@var{weights}, @var{mu}, "Variances", @var{v})
## @deftypefnx {} {@var{a} =} gmm (@dots{}, @var{name}, @var{value})
## Make a mixture of k Gaussians in d variables.
##
## The k @var{weights} must sum to 1, allowing for typed figures such as 0.333, and may be 0.
## @var{mu} is k-by-d.  @var{Sigma} has one of @code{gmdistribution}'s four shapes:
##
## @table @asis
## @item d-by-d-by-k
## A covariance matrix for each component.
## @item 1-by-d-by-k
## The variances of each component.
## @item d-by-d, or 1-by-d
## The same, shared by all components.
## @end table
##
## In one dimension, @var{mu} and @var{Sigma} may be vectors of k means and k variances.
##
## @table @asis
## @item @qcode{"Variances"}, @qcode{"SD"}
## In place of @var{Sigma}: a k-by-d matrix of variances, as VOICEBOX has them, or of standard
## deviations.
## @item @qcode{"Normalize"}
## If true, the weights are divided by their sum, which may then be anything.
## @item @qcode{"VariableNames"}
## A cell array of d strings.  Where two models both name their variables, they are matched by name.
## @item @qcode{"Noise"}, @qcode{"NoiseBox"}
## The share of a uniform component, and the 2-by-d lower and upper limits of its box.  The weights
## share out the rest.
## @end table
##
## The result is a plain struct with the fields @code{mu}, @code{Sigma} (a page for each component),
## @code{ComponentProportion}, @code{NumComponents}, @code{NumVariables} and @code{VariableNames}.
## The further fields of a fit are there too, but empty, so that models and fits join in one struct
## array.  It may be edited and saved: every function checks the model that it is given, and takes a
## @code{gmdistribution} as well.
##
## @example
## @group
## a = gmm ([0.7, 0.3], [100, 10000], [3, 500]);
## b = gmm ([0.5, 0.5], [0, 0; 4, 1], cat (3, eye (2), [2, 1; 1, 2]),
##          "VariableNames", @{"height", "width"@})
## @end group
## @end example
## @seealso{gmmfit, gmmkl, gmmpdf, gmmrnd, gmmplot}
## @end deftypefn

%!test
%! a = gmm ([0.7; 0.3], [100, 10000], [3, 500]);
%! assert ({a.ComponentProportion, a.mu, a.Sigma}, {[0.7, 0.3], [100; 10000], cat(3, 3, 500)});
%! assert (a.VariableNames, {});

%!shared w, mu
%! w = [0.5, 0.3, 0.2];
%! mu = [1, 2; 3, 4; 5, 6];
%!assert (gmm (w, mu, [2, 1; 1, 3]).Sigma, repmat ([2, 1; 1, 3], 1, 1, 3))
%!assert (gmm (w, mu, [2, 3]).Sigma, repmat ([2, 3], 1, 1, 3))
%!assert (gmm (w, mu, reshape (1:6, 1, 2, 3)).Sigma, reshape (1:6, 1, 2, 3))
%!assert (gmm (w, int8 (mu), single (eye (2))), gmm (w, mu, eye (2)))
%!assert (gmm (true, 1:2, eye (2), "variablenames", ["x "; "yy"]).VariableNames, {"x", "yy"})
%!assert (gmm ([0.333, 0.333, 0.333], mu, [1, 1]).ComponentProportion, [1, 1, 1] / 3, eps)
%!assert (gmm (7 * w, mu, [1, 1], "Normalize", true).ComponentProportion, w, eps)
%!assert (gmm ([1, 0], mu(1:2, :), "Variances", [2, 1; 1, 3]).Sigma, cat (3, [2, 1], [1, 3]))
%!assert (gmm (w, mu, [], "SD", mu), gmm (w, mu, "Variances", mu .^ 2))

## Models, fits and results of algebra join in one struct array.
%!test
%! models = [gmm(1, 0, 1), gmmfit([1; 2; 4; 8], 1), gmmmarginal(gmm (w, mu, [1, 1]), 2)];
%! assert (gmmdist (models), gmmdist (num2cell (models)));
%! assert (size (models), [1, 3]);

%!error <exactly one> gmm (w, mu, [1, 1], "Variances", mu)
%!error <"Normalize"> gmm (w, mu, [1, 1], "Normalize", "yes")
%!error <sum to 1> gmm ([0.5, 0.3, 0.3], mu, [1, 1])
%!error <component 2> gmm (w, mu, cat (3, eye (2), [1, 2; 2, 1], eye (2)))
%!error <Sigma> gmm (w, mu, eye (3))
%!error <complex> gmm (w, 1i * mu, [1, 1])
%!error <"Names"> gmm (w, mu, [1, 1], "Names", {"x", "y"})
%!error <exactly one of Sigma> gmm (w, mu)
%!error <too many outputs> [a, b] = gmm (1, 0, 1);
