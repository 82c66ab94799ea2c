## -*- texinfo -*-
## @deftypefn  {} {@var{i} =} gmmmi (@var{model}, @var{a}, @var{b})
## @deftypefnx {} {@var{i} =} gmmmi (@var{model}, @var{a})
## @deftypefnx {} {[@var{i}, @var{info}] =} gmmmi (@dots{}, @var{name}, @var{value}, @dots{})
## The mutual information between two sets of a mixture's variables, in nats.
##
## @var{a} and @var{b} are names, numbers or logical masks, with no variable in common.  By default
## @var{b} is all the variables that are not in @var{a}.  The result is exact for one Gaussian.
## @var{info} has the standard error and guaranteed bounds, as for @code{gmmkl}.
##
## @table @asis
## @item @qcode{"Tol"} (default @code{1e-3})
## The standard error at which it stops drawing, as a share of the estimate; with more than 32
## components, of at least 0.1 nats.
##
## @item @qcode{"NumDraws"}, @qcode{"Seed"}, @qcode{"Threads"}, @qcode{"Progress"}
## As for @code{gmmkl}.
## @end table
##
## @example
## [i, info] = gmmmi (gmm ([0.7, 0.3], [0, 0; 3, 2], eye (2)), 1, 2)
## @end example
## @seealso{gmmentropy, gmmmarginal}
## @end deftypefn

%!shared m
%! m = gmm (1, [0, 0, 0], [1, 0.6, 0; 0.6, 1, 0; 0, 0, 2], "VariableNames", {"x", "Tol", "z"});
%!assert (gmmmi (m, 1, 2), -log (0.8), 1e-14)
%!assert (gmmmi (m, "x", "Tol", "Tol", 0.1), -log (0.8), 1e-14)
%!assert (gmmmi (m, {"x", "z"}, "Seed", 1), -log (0.8), 1e-14)
%!assert (gmmmi (m, [false, false, true], []), 0)
%!assert (gmmmi (gmm ([0.5, 0.5], [0, 0; 50, 50], eye (2)), 1, 2), log (2), 1e-9)

%!error <"x" is in both> gmmmi (m, 1:2, 1)
%!test gmmkl_test.abuse ("gmmmi", m, 1, "z");
