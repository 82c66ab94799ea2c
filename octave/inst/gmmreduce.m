## -*- texinfo -*-
## @deftypefn {} {@var{m} =} gmmreduce (@var{a}, @var{k})
## Merge the components of the Gaussian mixture @var{a} until @var{k} are left.
##
## Each merge is the one that costs least by Runnalls' bound on the divergence.  The mixture's mean
## and covariance are kept, except that a diagonal model stays diagonal and keeps only the
## variances.
##
## @example
## @group
## m = gmmreduce (gmm ([0.4, 0.4, 0.2], [0, 0.5, 9], [1, 1, 1]), 2)
## @end group
## @end example
## @seealso{gmmmarginal, gmmkl}
## @end deftypefn

%!test
%! m = gmmreduce (gmm ([0.4, 0.4, 0.2], [0, 1, 9], [1, 1, 2]), 2);
%! assert (sortrows ([m.mu, m.Sigma(:), m.ComponentProportion']), [0.5, 1.25, 0.8; 9, 2, 0.2],
%!         1e-14);

%!error <"k"> gmmreduce (gmm (1, 0, 1), 0)
