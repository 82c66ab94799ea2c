## -*- texinfo -*-
## @deftypefn  {} {@var{t} =} gmmconfint (@var{a}, @var{X})
## @deftypefnx {} {@var{t} =} gmmconfint (@var{a}, @var{X}, @var{level})
## @deftypefnx {} {@var{t} =} gmmconfint (@dots{}, @var{name}, @var{value}, @dots{})
## @deftypefnx {} {[@var{t}, @var{V}] =} gmmconfint (@dots{})
## Standard errors and intervals for the parameters of @var{a}, a fit of the rows @var{X}.
##
## These use the sandwich estimate, which stays valid where the clusters are not Gaussian.  It
## serves every covariance family, with missing values, weights, noise and priors, for up to 2,000
## parameters.  Intervals for weights and variances stay within their ranges.
##
## @var{t} is a struct of columns, with a row for each weight, each mean, each entry of the
## covariances' lower triangles, and any noise:
##
## @table @code
## @item parameter
## @qcode{"weight"}, @qcode{"mean"}, @qcode{"variance"}, @qcode{"covariance"} or @qcode{"noise"}.
##
## @item component, variable, other
## Which one it is.  @code{other} is a covariance's second variable.
##
## @item estimate, se, lower, upper
## Its value, standard error and interval.  A constant has a standard error of 0.
##
## @item note
## Why the standard error is NaN: the parameter is on a floor, or the data do not determine it.
## @end table
##
## @var{V} is the covariance matrix of those rows.  The options are:
##
## @table @asis
## @item @qcode{"Level"} (default @code{0.95})
## The confidence level.
##
## @item @qcode{"Weights"}, @qcode{"WeightType"}, @qcode{"VariableNames"}, @qcode{"Threads"}
## As in @code{gmmfit}.
##
## @item @qcode{"Fit"}
## What the model does not remember of its fit: a cell array of names and values, among
## @qcode{"CovarianceType"}, @qcode{"SharedCovariance"}, @qcode{"Prior"},
## @qcode{"RegularizationValue"}, @qcode{"Fixed"} and @qcode{"Resolution"}.
## @end table
##
## @example
## @group
## X = gmmrnd (gmm ([0.3, 0.7], [0, 4], [1, 1]), 500);
## t = gmmconfint (gmmfit (X, 2), X);
## [t.estimate, t.lower, t.upper]
## @end group
## @end example
## @seealso{gmmfit, gmmplot}
## @end deftypefn

%!shared X, a
%! X = [sin(1:61); cos(3 * (1:61)) .^ 3]';
%! a = gmmfit (X, 1);

%!test
%! [t, V] = gmmconfint (a, X);
%! Z = X - mean (X);
%! assert (V(2:6, 2:6), cov ([Z, Z(:, 1) .* Z, Z(:, 2) .^ 2], 1) / 61, 1e-9);
%! assert (t.se, sqrt (diag (V)), 1e-12);
%! assert (t.parameter', {"weight", "mean", "mean", "variance", "covariance", "variance"});
%! assert ([t.lower(1), t.upper(1)], [1, 1]);
%! assert (gmmconfint (a, X, 0.5).upper(2:6) < t.upper(2:6));

%!test
%! b = gmmfit (X, 1, "Prior", 20, "CovarianceType", "diagonal");
%! Z = X - mean (X);
%! assert (gmmconfint (b, X).se(4:5)', std (Z .^ 2, 1) * sqrt (61) / 81, 1e-8);

%!test
%! b = gmmfit (X, 1, "Start", gmm (1, [0, 0], eye (2)), "Fixed", {"means", "weights"});
%! assert (gmmconfint (b, X).se([2, 3, 4])', [0, 0, std(X(:, 1) .^ 2, 1) / sqrt(61)], 1e-8);

%!test gmmkl_test.abuse ("gmmconfint", a, X, 0.9, "Fit", {"Prior", 0});

%!warning <from the best fit> gmmconfint (a, X + 1);
%!error <"MaxIter" has no bearing> gmmconfint (a, X, "Fit", {"MaxIter", 3})
