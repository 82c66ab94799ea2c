## -*- texinfo -*-
## @deftypefn  {} {@var{d} =} gmmdiv (@var{a}, @var{b}, @var{measure})
## @deftypefnx {} {@var{d} =} gmmdiv (@var{a}, @var{b}, @var{measure}, @var{method})
## @deftypefnx {} {[@var{d}, @var{info}] =} gmmdiv (@dots{}, @var{name}, @var{value}, @dots{})
## A divergence or distance between two Gaussian mixtures.
##
## @table @asis
## @item @qcode{"kl"}, @qcode{"jeffreys"}
## KL(@var{a} || @var{b}), and the sum of both directions.  These take any @var{method} of
## @code{gmmkl}.
## @item @qcode{"js"}, @qcode{"sqrt_js"}
## The Jensen-Shannon divergence, at most log (2), and its root, which is a metric.
## @item @qcode{"tv"}
## Total variation.  One minus it is the overlap: the mass that the two densities share.
## @item @qcode{"hellinger"}, @qcode{"bhattacharyya"}
## sqrt (1 - B) and -log (B), where B is the integral of the root of the two densities' product.
## @item @qcode{"cs"}, @qcode{"l2"}, @qcode{"mw2"}
## The Cauchy-Schwarz divergence, the L2 distance and the mixture Wasserstein distance, all exact.
## Avoid the first two in many variables, where the narrowest components decide them.
## @end table
##
## The other measures take the @var{method} @qcode{"auto"} and, if they need integration,
## @qcode{"mc"}.  @var{info} is as for @code{gmmkl}.
##
## @table @asis
## @item @qcode{"Measure"} (default @qcode{"kl"})
## The same as @var{measure}.
##
## @item @qcode{"Method"} (default @qcode{"auto"})
## The same as @var{method}.
##
## @item @qcode{"Tol"} (default @code{1e-3})
## The relative standard error at which @qcode{"auto"} stops drawing.
##
## @item @qcode{"NumDraws"}, @qcode{"Seed"}, @qcode{"Threads"}, @qcode{"Progress"}
## As for @code{gmmkl}.
## @end table
##
## @example
## @group
## a = gmm ([0.7, 0.3], [0, 0; 3, 1], eye (2));
## b = gmm (1, [1, 1], [3, 1]);
## [d, info] = gmmdiv (a, b, "js")
## @end group
## @end example
## @seealso{gmmkl, gmmdist}
## @end deftypefn

%!shared a, b
%! a = gmm (1, 0, 1);
%! b = gmm (1, 3, 1);
%!assert (gmmdiv (a, b), 4.5, 1e-12)
%!assert (gmmdiv (a, b, "va"), 4.5, 1e-12)
%!assert (gmmdiv (a, b, "jeffreys", "va"), 9, 1e-12)
%!assert (gmmdiv (a, b, "tv"), erf (1.5 / sqrt (2)), 1e-12)
%!assert (gmmdiv (a, b, "cs"), 9 / 4, 1e-12)
%!assert (gmmdiv (a, b, "l2"), sqrt ((1 - exp (-9 / 4)) / sqrt (pi)), 1e-12)
%!assert (gmmdiv (a, b, "bhattacharyya"), 9 / 8, 1e-8)
%!assert (gmmdiv (a, b, "hellinger"), sqrt (1 - exp (-9 / 8)), 1e-8)
%!assert (gmmdiv (a, b, "Measure", "mw2"), 3, 1e-12)
%!assert (gmmdiv (a, gmm (1, 100, 1), "js"), log (2), 1e-9)
%!assert (gmmdiv (a, b, "sqrt_js") ^ 2, gmmdiv (a, b, "js"), 1e-9)

%!error <"va"> gmmdiv (a, b, "js", "va")
%!error <"euclid"> gmmdiv (a, b, "euclid")
