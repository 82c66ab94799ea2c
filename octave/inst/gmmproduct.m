## -*- texinfo -*-
## @deftypefn {} {[@var{m}, @var{logevidence}] =} gmmproduct (@var{a}, @var{b})
## The product of the densities of the Gaussian mixtures @var{a} and @var{b}, scaled to integrate
## to 1.
##
## @var{logevidence} is the logarithm of the product's integral before that scaling.  @var{m} has a
## component for each pair, with those of @var{a} varying fastest, and is diagonal if both models
## are.  Noise components are left out.
##
## @example
## @group
## [m, logevidence] = gmmproduct (gmm ([0.7, 0.3], [0, 5], [1, 2]), gmm (1, 3, 4));
## m.ComponentProportion
## @end group
## @end example
## @seealso{gmmupdate, gmmmix, gmmreduce}
## @end deftypefn

%!test
%! a = gmm ([0.3, 0.7], [1, 2; 3, 4], [2, 1; 1, 3]);
%! b = gmm ([0.5, 0.5], [0, 1; 900, 0], [4, 5]);
%! X = [0, 1; 2, 2; 5, -1];
%! [m, logevidence] = gmmproduct (a, b);
%! assert (gmmlogpdf (m, X) + logevidence, gmmlogpdf (a, X) + gmmlogpdf (b, X), 1e-13);
