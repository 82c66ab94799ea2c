## -*- texinfo -*-
## @deftypefn {} {[@var{x}, @var{pairs}] =} gmmcuts (@var{a})
## The values at which each component of the one-dimensional Gaussian mixture @var{a} gives way to
## the next, in the order of their means.  There the two are equally probable.
##
## @var{x} is an ascending row.  Each column of @var{pairs} has the components below and above a cut.
##
## A wide component also beats a narrow neighbour on that neighbour's far side.  That is not a cut.
## A component that never beats its neighbours is passed over with a warning.  Of two components
## with the same mean, the heavier counts.
##
## @example
## @group
## x = gmmcuts (gmm ([0.25, 0.5, 0.25], [0, 4, 9], [1, 1, 2]))
## @end group
## @end example
## @seealso{gmmposterior, gmmmarginal}
## @end deftypefn

%!test
%! [x, pairs] = gmmcuts (gmm ([0.6, 0.2, 0.2], [4, 0, 8], [1, 1, 1]));
%! assert (x, [2, 6] + [-1, 1] * log (3) / 4, 1e-14);
%! assert (pairs, [2, 1; 1, 3]);
%!assert (size (gmmcuts (gmm (1, 0, 1))), [1, 0])

%!warning <component 2> gmmcuts (gmm ([0.49, 0.02, 0.49], [0, 1, 2], [1, 1, 1]));
%!error id=gmmkl:mismatch gmmcuts (gmm (1, [0, 0], [1, 1]))
