## -*- texinfo -*-
## @deftypefn {} {@var{m} =} gmmmoments (@var{a})
## The Gaussian with the mean and covariance of the Gaussian mixture @var{a}, as a model of one
## component.
##
## A noise component is left out.
##
## @example
## @group
## m = gmmmoments (gmm ([0.5, 0.5], [-1, 1], [1, 1]));
## [m.mu, m.Sigma]
## @end group
## @end example
## @seealso{gmmreduce, gmmaffine}
## @end deftypefn

%!test
%! m = gmmmoments (gmm ([0.25, 0.75], [0, 0; 4, 8], [1, 2]));
%! assert ([m.mu; m.Sigma], [3, 6; 4, 6; 6, 14], 1e-14);
