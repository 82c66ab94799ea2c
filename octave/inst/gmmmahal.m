## -*- texinfo -*-
## @deftypefn  {} {@var{D} =} gmmmahal (@var{a}, @var{X})
## @deftypefnx {} {@var{D} =} gmmmahal (@var{a}, @var{X}, @var{name}, @var{value}, @dots{})
## The squared Mahalanobis distance of each row of @var{X} from each component of the Gaussian
## mixture @var{a}, like @code{mahal} for a @code{gmdistribution}.
##
## @var{D} has a column for each component.  A row with missing values gets the distance of those
## that it has.
##
## The options are @qcode{"VariableNames"} and @qcode{"Threads"}, as for @code{gmmpdf}.
##
## @example
## @group
## D = gmmmahal (gmm ([0.7, 0.3], [0, 0; 3, 4], [1, 4]), [0, 2; 3, NaN])
## @end group
## @end example
## @seealso{gmmoutlier, gmmposterior}
## @end deftypefn

%!test
%! [S, x] = deal ([2, 1, 0; 1, 3, 1; 0, 1, 4], [1, -2, 3]);
%! D = gmmmahal (gmm ([1, 0], [0, 0, 0; x], S), [x; 1, NaN, 3; NaN(1, 3); Inf, NaN, 0]);
%! assert (D, [x / S * x', 0; 1 / 2 + 9 / 4, 0; NaN, NaN; Inf, Inf], 1e-14);
