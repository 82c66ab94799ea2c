## -*- texinfo -*-
## @deftypefn  {} {@var{x} =} gmminv (@var{a}, @var{p})
## @deftypefnx {} {@var{x} =} gmminv (@var{a}, @var{p}, "upper")
## The quantiles of the one-dimensional Gaussian mixture @var{a}.
##
## @var{x} has the shape of @var{p}.  With @qcode{"upper"}, @var{p} is the probability of the upper
## tail.
##
## @example
## @group
## x = gmminv (gmm ([0.7, 0.3], [0, 5], [1, 2]), [0.025, 0.5, 0.975])
## @end group
## @end example
## @seealso{gmmcdf, gmmmarginal}
## @end deftypefn

%!shared a, p
%! a = gmm ([0.7, 0.3], [100, 10000], [3, 500]);
%! p = [1e-9, 0.3; 0.75, 0.9];
%!assert (gmminv (gmm (1, 2, 0.5), p), 2 - erfcinv (2 * p), 1e-7)
%!assert (gmmcdf (a, gmminv (a, p)), p, -1e-8)
%!assert (gmmcdf (a, gmminv (a, 1e-40, "upper"), "upper"), 1e-40, -1e-8)
%!assert (gmminv (a, [0, 1]), [-Inf, Inf])
