## -*- texinfo -*-
## @deftypefn  {} {[@var{P}, @var{labels}, @var{loglik}, @var{logpdf}] =} @
## gmmposterior (@var{a}, @var{X})
## @deftypefnx {} {[@dots{}] =} gmmposterior (@var{a}, @var{X}, @var{name}, @var{value}, @dots{})
## The probability that each row of @var{X} came from each component of the Gaussian mixture
## @var{a}.
##
## @var{P} has a column for each component, and @var{labels} holds each row's likeliest one.  A noise
## component has a last column, and the label 0.  @var{logpdf} is each row's log density, and
## @var{loglik} their sum over the rows that hold a value.
##
## A row vector is many values to a one-dimensional model, and otherwise one point.  A row with
## missing values is judged by those that it has.
##
## The options are @qcode{"Threads"}, as for @code{gmmkl}, and @qcode{"VariableNames"}, which names
## the columns of @var{X} so that they are matched to the model's variables by name.
##
## @example
## @group
## [P, labels] = gmmposterior (gmm ([0.7, 0.3], [0, 5], [1, 2]), 1:4)
## @end group
## @end example
## @seealso{gmmpdf, gmmmahal, gmmoutlier, gmmcuts}
## @end deftypefn

%!test
%! a = gmm ([0.7, 0.3], [-1, 1], [1, 1]);
%! [P, labels, loglik, logpdf] = gmmposterior (a, [0; 2; NaN]);
%! first = [0.7; 1 / (1 + 3 / 7 * exp(4)); 0.7];
%! assert (P, [first, 1 - first], 1e-14);
%! assert (labels, [1; 2; 1]);
%! assert (logpdf, gmmlogpdf (a, [0; 2; NaN]));
%! assert (loglik, log ((0.7 * exp (-5) + 0.3 * exp (-1)) / (2 * pi)), 1e-14);
%!test
%! a = gmm (1, 0, 1, "Noise", 0.2, "NoiseBox", [-5; 5]);
%! [P, labels] = gmmposterior (a, [0; 50]);
%! assert (P(:, 2), [0.02 / (0.02 + 0.8 / sqrt(2 * pi)); 1], 1e-14);
%! assert (labels, [1; 0]);

%!error <row 2> gmmposterior (gmm (1, 0, 1), [0; Inf])
