## -*- texinfo -*-
## @deftypefn  {} {@var{p} =} gmmoutlier (@var{a}, @var{X})
## @deftypefnx {} {@var{p} =} gmmoutlier (@var{a}, @var{X}, @var{name}, @var{value}, @dots{})
## A p-value for each row of @var{X}: the mass of the Gaussian mixture @var{a} where its density is
## lower than at that row.
##
## A row with missing values is judged by those that it has.  The p-values are uniform for rows that
## come from the model, whichever values they lack, so one threshold serves for all.
##
## They are exact for one Gaussian or for well separated ones.  Otherwise they come from a fixed
## numerical rule that is accurate to a few percent, in the far tail too.  They make no allowance for
## the model having been fitted.  A noise component is part of the model, so the rows that it
## explains get p-values up to about its share.
##
## The options are @qcode{"VariableNames"} and @qcode{"Threads"}, as for @code{gmmpdf}.
##
## @example
## @group
## p = gmmoutlier (gmm ([0.7, 0.3], [0, 0; 5, 5], eye (2)), [0, 1; 0, 5; NaN, 9])
## @end group
## @end example
## @seealso{gmmmahal, gmmlogpdf, gmmposterior}
## @end deftypefn

%!test
%! p = gmmoutlier (gmm (1, [0, 0], [1, 4]), [3, 8; NaN, 20; NaN, NaN; Inf, 0]);
%! assert (p, [exp(-12.5); erfc(10 / sqrt (2)); NaN; 0], -1e-10);
