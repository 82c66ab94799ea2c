## -*- texinfo -*-
## @deftypefn  {} {[@var{P}, @var{labels}] =} gmmposterior (@var{a}, @var{X})
## @deftypefnx {} {[@var{P}, @var{labels}] =} @
## gmmposterior (@var{a}, @var{X}, @var{name}, @var{value}, @dots{})
## The probability that each row of @var{X} came from each component of the Gaussian mixture
## @var{a}.
##
## @var{P} has a column for each component, and @var{labels} holds each row's likeliest one.  A row
## vector is many values to a one-dimensional model, and otherwise one point.  A row with missing
## values is judged by those that it has.
##
## The options are @qcode{"Threads"}, as for @code{gmmkl}, and @qcode{"VariableNames"}, which names
## the columns of @var{X} so that they are matched to the model's variables by name.
##
## @example
## @group
## [P, labels] = gmmposterior (gmm ([0.7, 0.3], [0, 5], [1, 2]), 1:4)
## @end group
## @end example
## @seealso{gmmpdf, gmmfit}
## @end deftypefn

%!test
%! [P, labels] = gmmposterior (gmm ([0.7, 0.3], [-1, 1], [1, 1]), [0; 2; NaN]);
%! first = [0.7; 1 / (1 + 3 / 7 * exp(4)); 0.7];
%! assert (P, [first, 1 - first], 1e-14);
%! assert (labels, [1; 2; 1]);

%!error <row 2> gmmposterior (gmm (1, 0, 1), [0; Inf])
