## -*- texinfo -*-
## @deftypefn  {} {@var{m} =} gmmconditional (@var{a}, @var{variables}, @var{values})
## @deftypefnx {} {@var{m} =} gmmconditional (@var{a}, @var{values})
## The distribution of the other variables of the Gaussian mixture @var{a}, given that
## @var{variables} have @var{values}.
##
## @var{variables} are numbers, names or a logical mask.  Without them, there is a value for each
## variable.  NaN means that a variable is not known.  A noise component is kept.
##
## @example
## @group
## a = gmm (1, [0, 0], [1, 0.8; 0.8, 1], "VariableNames", @{"x", "y"@});
## m = gmmconditional (a, "x", 2)
## @end group
## @end example
## @seealso{gmmmarginal, gmmimpute, gmmupdate}
## @end deftypefn

%!test
%! m = gmmconditional (gmm (1, [0, 1], [1, 0.8; 0.8, 1]), 1, 2);
%! assert ([m.mu, m.Sigma], [2.6, 0.36], 1e-14);
%! assert (gmmconditional (gmm (1, [0, 1], [1, 0.8; 0.8, 1]), [2, NaN]), m);

%!error id=gmmkl:argument gmmconditional (gmm (1, [0, 0, 0], eye (3)), 1:2, 5)
