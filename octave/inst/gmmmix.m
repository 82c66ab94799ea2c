## -*- texinfo -*-
## @deftypefn  {} {@var{m} =} gmmmix (@var{models})
## @deftypefnx {} {@var{m} =} gmmmix (@var{models}, @var{weights})
## One Gaussian mixture of all the components of @var{models}, in order.
##
## @var{models} is a cell array or a struct array.  @var{weights} has a number for each.  Only their
## ratios matter, and by default they are equal.  @var{m} is diagonal if all the models are.  Their
## noise components are left out.
##
## @example
## @group
## m = gmmmix (@{gmm(1, 0, 1), gmm([0.5, 0.5], [4, 6], [1, 1])@}, [3, 1]);
## m.ComponentProportion
## @end group
## @end example
## @seealso{gmmproduct, gmmreduce}
## @end deftypefn

%!shared a, b, X
%! a = gmm ([0.3, 0.7], [1, 2; 3, 4], [2, 1; 1, 3]);
%! b = gmm (1, [0, 1], [4, 5]);
%! X = [0, 1; 2, 2; 5, -1];
%!assert (gmmpdf (gmmmix ({a, b}, [1, 3]), X), (gmmpdf (a, X) + 3 * gmmpdf (b, X)) / 4, -1e-14)
%!assert (gmmmix ([a, b]), gmmmix ({a, b}, [0.5, 0.5]))

%!error <2 numbers> gmmmix ({a, b}, 1)
%!error id=gmmkl:mismatch gmmmix ({a, gmm(1, 0, 1)})
