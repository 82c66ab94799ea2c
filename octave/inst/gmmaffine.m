## -*- texinfo -*-
## @deftypefn  {} {@var{m} =} gmmaffine (@var{a}, @var{A})
## @deftypefnx {} {@var{m} =} gmmaffine (@var{a}, @var{A}, @var{b}, @var{noise})
## @deftypefnx {} {@var{m} =} gmmaffine (@dots{}, @var{name}, @var{value}, @dots{})
## The distribution of @code{@var{A} * x + @var{b} + e}, where the column x has the Gaussian
## mixture @var{a} and e is Gaussian with covariance @var{noise}: a filter's prediction step.
##
## @var{A} has a column for each variable, or is a number that scales them all.  @var{b} is a number
## for each row of @var{A}, or one for all.  @var{noise} is a matrix, a variance for each row, or
## one for all.  It may be singular, as long as the result is not.  Both are 0 if left out or
## @code{[]}.
##
## @var{m} has full covariances.  A noise component of @var{a} is left out.
##
## @table @asis
## @item @qcode{"Noise"}
## Another way to give @var{noise}.
##
## @item @qcode{"VariableNames"}
## Names for the new variables.  By default a diagonal @var{A} keeps the old ones, and others give
## none.
## @end table
##
## @example
## @group
## a = gmm ([0.5, 0.5], [0, -1; 0, 1], [1, 0.1]);
## m = gmmaffine (a, [1, 1; 0, 1], 0, [0, 0; 0, 0.01]);
## m.mu
## @end group
## @end example
## @seealso{gmmupdate, gmmmix, gmmreduce, gmmmarginal}
## @end deftypefn

%!shared a, A, S
%! [A, S] = deal ([1, 2; 0, 3; -1, 1], [2, 1; 1, 3]);
%! a = gmm ([0.3, 0.7], [1, 2; 3, 4], S, "VariableNames", {"x", "y"});
%!test
%! m = gmmaffine (a, A, 1:3, ones (3), "VariableNames", {"p", "q", "r"});
%! assert (m.mu, a.mu * A' + (1:3), 1e-14);
%! assert (m.Sigma(:, :, 2), A * S * A' + 1, 1e-13);
%! assert (m.VariableNames, {"p", "q", "r"});
%!assert (gmmaffine (a, A, "Noise", 2), gmmaffine (a, A, [], 2 * eye (3)))
%!assert (gmmaffine (a, 2), gmmaffine (a, 2 * eye (2), 0, 0, "VariableNames", {"x", "y"}))

%!error <singular: row 3> gmmaffine (a, A)
%!error <semidefinite> gmmaffine (a, 1, 0, [1, 1.1; 1.1, 1])
%!error <"Noise"> gmmaffine (a, 1, 0, 1, "Noise", 1)
