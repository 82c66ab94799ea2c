## -*- texinfo -*-
## @deftypefn  {} {@var{y} =} gmmpdf (@var{a}, @var{X})
## @deftypefnx {} {@var{y} =} gmmpdf (@var{a}, @var{X}, @var{name}, @var{value}, @dots{})
## The density of the Gaussian mixture @var{a} at each row of @var{X}, as a column.
##
## A row vector is many values to a one-dimensional model, and otherwise one point.  A row with
## missing values gets the density of those that it has.  A noise component adds the same density
## everywhere, outside its box too.
##
## The options are @qcode{"Threads"}, as for @code{gmmkl}, and @qcode{"VariableNames"}, which names
## the columns of @var{X} so that they are matched to the model's variables by name.
##
## @example
## @group
## y = gmmpdf (gmm ([0.7, 0.3], [0, 5], [1, 2]), -1:3)
## @end group
## @end example
## @seealso{gmmlogpdf, gmmposterior, gmmcdf}
## @end deftypefn

%!shared a, phi
%! a = gmm ([0.7, 0.3], [0, 1; 2, 3], cat (3, [1, 4], [1, 1]), "VariableNames", {"x", "y"});
%! phi = @(z) exp (-z .^ 2 / 2) / sqrt (2 * pi);
%!assert (gmmpdf (a, [1, 2]), 0.7 * phi (1) * phi (0.5) / 2 + 0.3 * phi (1) ^ 2, 1e-15)
%!assert (gmmpdf (a, [0, NaN; Inf, 0]), [0.7 * phi(0) + 0.3 * phi(2); 0], 1e-15)
%!assert (gmmpdf (a, [2, 9, 1], "VariableNames", {"y", "other", "x"}), gmmpdf (a, [1, 2]))
%!assert (gmmpdf (gmm (1, 0, 1), int16 (-2:2)), phi (-2:2)', 1e-15)
%!assert (size (gmmpdf (a, zeros (0, 2))), [0, 1])

%!error id=gmmkl:mismatch gmmpdf (a, ones (4, 3))
%!error <sparse> gmmpdf (a, speye (2))
