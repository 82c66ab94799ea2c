## -*- texinfo -*-
## @deftypefn  {} {@var{Y} =} gmmimpute (@var{a}, @var{X})
## @deftypefnx {} {[@var{Y}, @var{C}] =} gmmimpute (@var{a}, @var{X})
## @deftypefnx {} {@var{Y} =} gmmimpute (@var{a}, @var{X}, @var{draws})
## @deftypefnx {} {@var{Y} =} gmmimpute (@dots{}, @var{name}, @var{value}, @dots{})
## Replace each NaN in @var{X} by its mean under the Gaussian mixture @var{a}, given the rest of its
## row, or by random draws from that distribution.
##
## Conditional means are the best single guesses, but vary less than the real values do.  For an
## analysis of the completed data, use draws.  A fit's draws are values that @var{X} holds in that
## column, if it has at least 30 of them or is what was fitted.  For the rows that were fitted, they
## also carry the fit's uncertainty, as Rubin's rules need.
##
## This is also regression by a mixture: fit the predictors and the responses together, and pass new
## rows whose responses are NaN.  @code{@var{C}(:, :, i)} is row i's covariance about its
## conditional means, in the order of the model's variables, with zeros for the values that were
## seen.
##
## @table @asis
## @item @qcode{"NumDraws"} (default @code{0})
## Another way to give @var{draws}: the number of random completions, up to 100,000, which are the
## pages @code{@var{Y}(:, :, i)}.  0 asks for conditional means.
##
## @item @qcode{"VariableNames"}
## Names the columns of @var{X}, so that they are matched to the model's variables by name.  Other
## columns stay as they are.
##
## @item @qcode{"Weights"}, @qcode{"Labels"}
## Those of the fit, as in @code{gmmfit}, for draws in the rows that were fitted.
##
## @item @qcode{"Seed"}
## @itemx @qcode{"Threads"}
## As for @code{gmmrnd}.
## @end table
##
## @example
## @group
## a = gmm (1, [0, 0], [1, 0.8; 0.8, 1]);
## Y = gmmimpute (a, [1, NaN; NaN, -2])
## @end group
## @end example
## @seealso{gmmconditional, gmmfit}
## @end deftypefn

%!shared a
%! a = gmm (1, [0, 1], [1, 0.8; 0.8, 1], "VariableNames", {"x", "y"});
%!assert (gmmimpute (a, [2, NaN; NaN, NaN; 3, 4]), [2, 2.6; 0, 1; 3, 4], 1e-14)
%!assert (gmmimpute (a, [NaN, NaN, 2], "VariableNames", {"y", "id", "x"}), [2.6, NaN, 2], 1e-14)
%!assert (gmmimpute (gmm (1, 5, 1), [1, NaN, 3]), [1, 5, 3])
%!assert (size (gmmimpute (a, zeros (0, 2), 3)), [0, 2, 3])
%!test
%! Y = gmmimpute (a, [2, NaN], 1e4, "Seed", 1);
%! assert (all (Y(1, 1, :) == 2));
%! assert ([mean(Y(1, 2, :)), var(Y(1, 2, :))], [2.6, 0.36], 0.02);
%!test
%! [~, C] = gmmimpute (a, [2, NaN; NaN, NaN; 3, 4]);
%! assert (C, cat (3, [0, 0; 0, 0.36], a.Sigma, zeros (2)), 1e-14);
%!test
%! X = round (exp (gmmrnd (a, 80, "Seed", 1)));
%! X(1:20, 2) = NaN;
%! Y = gmmimpute (gmmfit (X, 1), X, 5, "Seed", 1);
%! assert (all (ismember (Y(1:20, 2, :)(:), X(21:end, 2))));
%!error <conditional means> [Y, C] = gmmimpute (a, [2, NaN], 3)
