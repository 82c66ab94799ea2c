## -*- texinfo -*-
## @deftypefn  {} {@var{y} =} gmmlogpdf (@var{a}, @var{X})
## @deftypefnx {} {@var{y} =} gmmlogpdf (@var{a}, @var{X}, @var{name}, @var{value}, @dots{})
## The logarithm of the density of the Gaussian mixture @var{a} at each row of @var{X}.
##
## It stays finite far into the tails, where @code{gmmpdf} underflows to 0.  The arguments are those
## of @code{gmmpdf}.
##
## @example
## @group
## y = gmmlogpdf (gmm ([0.7, 0.3], [0, 5], [1, 2]), [0; 1000])
## @end group
## @end example
## @seealso{gmmpdf, gmmposterior}
## @end deftypefn

%!assert (gmmlogpdf (gmm (1, 0, 1), 1000), -5e5 - log (2 * pi) / 2, -1e-15)
%!test
%! [S, x] = deal ([2, 1, 0; 1, 3, 1; 0, 1, 4], [1, -2, 3]);
%! assert (gmmlogpdf (gmm (1, [0, 0, 0], S), x), -(x / S * x' + log (det (2 * pi * S))) / 2, 1e-13);
