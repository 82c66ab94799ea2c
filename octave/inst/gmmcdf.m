## -*- texinfo -*-
## @deftypefn  {} {@var{p} =} gmmcdf (@var{a}, @var{x})
## @deftypefnx {} {@var{p} =} gmmcdf (@var{a}, @var{x}, "upper")
## The distribution function of the one-dimensional Gaussian mixture @var{a}.
##
## @var{p} has the shape of @var{x}.  With @qcode{"upper"}, it is the probability of the upper tail,
## to full accuracy however small.  For one variable of a larger model, use @code{gmmmarginal}
## first.  A noise component is uniform within its box.
##
## @example
## @group
## p = gmmcdf (gmm ([0.7, 0.3], [0, 5], [1, 2]), [-1, 2.5, 8])
## @end group
## @end example
## @seealso{gmminv, gmmpdf, gmmmarginal}
## @end deftypefn

%!shared a, x
%! a = gmm ([0.7, 0.3], [0, 5], [0.5, 2]);
%! x = reshape (-7:8, 2, 2, 2, 2);
%!assert (gmmcdf (a, x), (0.7 * erfc (-x) + 0.3 * erfc ((5 - x) / 2)) / 2, -1e-13)
%!assert (gmmcdf (a, 45, "upper"), 0.15 * erfc (20), -1e-12)
%!assert (gmmcdf (a, [-Inf, NaN, Inf]), [0, NaN, 1])
%!assert (gmmcdf (a, []), [])

%!error <"upper"> gmmcdf (a, 1, "lower")
