## -*- texinfo -*-
## @deftypefn {} {[@var{m}, @var{logevidence}] =} gmmupdate (@var{a}, @var{z}, @var{H}, @var{noise})
## The Kalman update of the Gaussian mixture @var{a}: the distribution of x, given that
## @code{@var{H} * x + e} was measured as @var{z}, where e is Gaussian with covariance @var{noise}.
##
## @var{H} has a column for each variable, or is a number that scales them all.  @var{z} has a value
## for each row of @var{H}, with NaN for any that was not measured.  @var{noise} is a positive
## definite matrix, a variance for each row, or one for all.
##
## @var{m} keeps the order of the components, and has full covariances that stay symmetric and
## positive definite.  A noise component of @var{a} is left out.  @var{logevidence} is the log
## density that the model gave to @var{z}.
##
## The script @file{examples/gaussian_sum_filter.m} in this package's folder is a whole filter.
##
## @example
## @group
## a = gmm ([0.5, 0.5], [-1, -1; 1, 1], [1, 0.1]);
## [m, logevidence] = gmmupdate (a, 1.4, [1, 0], 0.25);
## m.ComponentProportion
## @end group
## @end example
## @seealso{gmmaffine, gmmreduce, gmmproduct, gmmconditional}
## @end deftypefn

%!shared a, P, H, R
%! [P, H, R] = deal ([2, 1, 0; 1, 3, 1; 0, 1, 4], [1, 0, 2; 0, -1, 1], [1, 0.5; 0.5, 2]);
%! a = gmm (1, [1, 2, 3], P);
%!test
%! [m, logevidence] = gmmupdate (a, [4; 5], H, R);
%! [S, v] = deal (H * P * H' + R, [4; 5] - H * a.mu');
%! assert (m.mu', a.mu' + P * H' / S * v, 1e-13);
%! assert (m.Sigma, P - P * H' / S * H * P, 1e-13);
%! assert (logevidence, -(v' / S * v + log (det (2 * pi * S))) / 2, 1e-13);
%!assert (gmmupdate (a, [NaN, 5], H, R), gmmupdate (a, 5, H(2, :), 2))

%!error <positive definite> gmmupdate (a, [4, 5], H, 0)
%!error id=gmmkl:mismatch gmmupdate (a, [4, 5], H', R)
