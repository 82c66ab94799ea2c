## -*- texinfo -*-
## @deftypefn  {} {@var{K} =} gmmklcomponents (@var{a}, @var{b})
## @deftypefnx {} {@var{K} =} gmmklcomponents (@var{a})
## The exact Kullback-Leibler divergence from each component of @var{a} to each of @var{b}.
##
## @var{K} has a row for each component of @var{a}, and a column for each of @var{b}, which by
## default is @var{a} too.  The weights play no part.
##
## @example
## K = gmmklcomponents (gmm ([0.7, 0.3], [0, 3], [1, 2]), gmm (1, 1, 4))
## @end example
## @seealso{gmmkl, gmmdist}
## @end deftypefn

%!shared a
%! a = gmm ([1, 0], [0, 3], [1, 1]);
%!assert (gmmklcomponents (a), [0, 4.5; 4.5, 0], 1e-14)
%!assert (gmmklcomponents (a, gmm (1, 0, 4)), log (2) - 3 / 8 + [0; 9 / 8], 1e-14)

%!error <too many arguments> gmmklcomponents (a, a, "Seed", 1)
%!test gmmkl_test.abuse ("gmmklcomponents", a, a);
