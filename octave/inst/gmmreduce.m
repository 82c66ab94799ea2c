## -*- texinfo -*-
## @deftypefn  {} {[@var{m}, @var{map}] =} gmmreduce (@var{a}, @var{k})
## @deftypefnx {} {[@var{m}, @var{map}] =} gmmreduce (@var{a}, @var{k}, @var{method}, @var{prune})
## @deftypefnx {} {[@var{m}, @var{map}] =} gmmreduce (@var{a}, "Within", @var{distance})
## @deftypefnx {} {[@var{m}, @var{map}] =} gmmreduce (@dots{}, @var{name}, @var{value}, @dots{})
## Reduce the Gaussian mixture @var{a} to at most @var{k} components.
##
## The mixture's mean and covariance are kept, except that a diagonal model stays diagonal and keeps
## only the variances.  A noise component stays as it is.  No random numbers are used.
##
## @var{map} has, for each component of @var{a}, the number of the one in @var{m} that took it, or
## most of it.  It is NaN for a component that was pruned.
##
## @table @asis
## @item @qcode{"Method"} (default @qcode{"merge"})
## @qcode{"merge"} joins the pair that costs least by Runnalls' bound on the divergence, again and
## again.  @qcode{"kl"} starts from there and moves all the components to a local minimum of the true
## KL divergence from @var{a}, which takes longer.
##
## @item @qcode{"Prune"} (default @code{0})
## Components that weigh less than this are dropped first, but never the heaviest.
##
## @item @qcode{"Within"}
## A Mahalanobis distance.  After pruning, the heaviest component takes in all that have its mean
## within this distance, each by its own covariance, and so on with those that are left.  @var{k}
## may then be left out.  The script @file{examples/phd_filter.m} in this package's folder is a
## tracker that merges in this way.
##
## @item @qcode{"Threads"}
## As for @code{gmmkl}.
## @end table
##
## @example
## @group
## [m, map] = gmmreduce (gmm ([0.4, 0.4, 0.2], [0, 0.5, 9], [1, 1, 1]), 2);
## map
## @end group
## @end example
## @seealso{gmmmoments, gmmupdate, gmmkl}
## @end deftypefn

%!test
%! a = gmm ([0.4, 0.2, 0.4, 1e-4], [0, 9, 1, 30], [1, 2, 1, 1], "Normalize", true);
%! [m, map] = gmmreduce (a, 2, "Prune", 1e-3);
%! assert ([m.mu, m.Sigma(:), m.ComponentProportion'], [0.5, 1.25, 0.8; 9, 2, 0.2], 1e-14);
%! assert (map, [1, 2, 1, NaN]);
%! assert (gmmreduce (a, 5), a);
%!test
%! a = gmm (ones (1, 8) / 8, 1:8, ones (1, 8) / 2);
%! assert (gmmkl (a, gmmreduce (a, 2, "kl")) < 0.95 * gmmkl (a, gmmreduce (a, 2)));
%!test
%! a = gmm (ones (1, 5) / 5, [0, 0.5, 10, 10.5, 30], ones (1, 5));
%! assert (gmmreduce (a, "Within", 2).mu, [0.25; 10.25; 30], 1e-12);
%! assert (gmmreduce (a, 2, "Within", 2).mu, gmmreduce (a, 2).mu, 1e-12);

%!error <give "k", the most components to keep, or "Within"> gmmreduce (gmm (1, 0, 1))
%!error <"k"> gmmreduce (gmm (1, 0, 1), 0)
%!error <"merge" or "kl"> gmmreduce (gmm (1, 0, 1), 1, "best")
