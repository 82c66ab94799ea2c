## -*- texinfo -*-
## @deftypefn {} {@var{m} =} gmmmarginal (@var{a}, @var{variables})
## The distribution of some of the variables of the Gaussian mixture @var{a}.
##
## @var{variables} are numbers, names or a logical mask, and the result has them in that order.  A
## noise component is kept.
##
## @example
## @group
## a = gmm (1, [1, 2, 3], eye (3), "VariableNames", @{"x", "y", "z"@});
## m = gmmmarginal (a, @{"z", "x"@})
## @end group
## @end example
## @seealso{gmmconditional, gmmreduce, gmmexplain}
## @end deftypefn

%!shared a
%! a = gmm (1, [1, 2, 3], [4, 1, 2; 1, 5, 0; 2, 0, 6], "VariableNames", {"x", "y", "z"});
%!assert (gmmmarginal (a, [3, 1]), gmm (1, [3, 1], [6, 2; 2, 4], "VariableNames", {"z", "x"}))
%!assert (gmmmarginal (a, "y"), gmmmarginal (a, 2))
%!assert (gmmmarginal (a, a.mu != 2), gmmmarginal (a, [1, 3]))
%!assert (gmmconditional (a, a.mu == 2, 5), gmmconditional (a, 2, 5))

%!error <"w"> gmmmarginal (a, "w")
%!error <"variables"> gmmmarginal (a, 4)
