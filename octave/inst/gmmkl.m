## -*- texinfo -*-
## @deftypefn  {} {@var{d} =} gmmkl (@var{a}, @var{b})
## @deftypefnx {} {@var{d} =} gmmkl (@var{a}, @var{b}, @var{method})
## @deftypefnx {} {@var{d} =} gmmkl (@var{a}, @var{b}, "mc", @var{n})
## @deftypefnx {} {[@var{d}, @var{info}] =} gmmkl (@dots{}, @var{name}, @var{value}, @dots{})
## The Kullback-Leibler divergence KL(@var{a} || @var{b}) between two Gaussian mixtures, in nats.
##
## @var{method} is one of these, or a cell array of several, which gives a vector:
##
## @table @asis
## @item @qcode{"auto"}
## Exact where there is a closed form, quadrature in one dimension, and otherwise variance-reduced
## sampling to the accuracy @qcode{"Tol"}.  It is never negative.
## @item @qcode{"mc"}
## Plain Monte Carlo with @var{n} draws.
## @item @qcode{"va"}
## The variational approximation.  It is fast, but no bound, and may be negative.  Do not minimise
## it: @code{gmmklgradient} is made for that.
## @item @qcode{"lower"}, @qcode{"upper"}, @qcode{"vub"}
## The tightest guaranteed bounds, and the variational upper bound.
## @item @qcode{"unscented"}, @qcode{"gaussian"}, @qcode{"min"}
## @itemx @qcode{"product"}, @qcode{"matched"}, @qcode{"durrieu"}
## The other published approximations.
## @end table
##
## @var{info} has an element for each method, with the fields @code{method}, @code{estimate},
## @code{se} (the standard error), @code{lower} and @code{upper} (guaranteed bounds on the true
## value), @code{n} (the draws used) and @code{note}.  The note says that the error and the bounds
## concern the two models only.  They leave out the error of fitting them: two fits of one
## population have a divergence well above 0.  To compare two samples, use @code{gmmcompare}.
##
## Where both models have a collapsed component at the same place, such as a mass of zeros, both get
## the same width there, so that the mass is compared by its shares.  Any other collapsed component
## gives a warning.
##
## @table @asis
## @item @qcode{"Method"} (default @qcode{"auto"})
## The same as @var{method}.
##
## @item @qcode{"Tol"} (default @code{1e-3})
## The relative standard error at which @qcode{"auto"} stops drawing.
##
## @item @qcode{"NumDraws"}
## The number of draws for @qcode{"mc"}, by default 100,000, and the cap on them for @qcode{"auto"},
## by default 100 million.  Stopping at the cap gives a warning.
##
## @item @qcode{"Seed"}
## A whole number.  By default the seed comes from @code{rand}, so @code{rng} governs it.  A given
## seed leaves @code{rand} alone, and gives the same result as in R.
##
## @item @qcode{"Threads"}
## The number of threads, which never changes the result.  By default, all that OpenMP offers.
##
## @item @qcode{"Progress"}
## Whether to show progress.  By default long work shows it at the prompt, and scripts are silent.
## @end table
##
## @example
## @group
## a = gmm ([0.7, 0.3], [0, 0; 3, 1], eye (2));
## b = gmm ([0.3, 0.7], [0, 1; 3, 0], [1, 2]);
## [d, info] = gmmkl (a, b)
## gmmkl (a, b, @{"va", "lower", "upper"@})
## @end group
## @end example
## @seealso{gmmcompare, gmmsim, gmmdiv, gmmdist, gmmexplain, gmmklcomponents, gmmklgradient}
## @end deftypefn

%!shared a, b
%! a = gmm ([0.7, 0.3], [100, 10000], [3, 500]);
%! b = gmm ([0.3, 0.7], [100, 10000], [3, 500]);
%!assert (gmmkl (a, b), 0.4 * log (7 / 3), -1e-8)
%!assert (gmmkl (gmm (1, 0, 1), gmm (1, 0, 4), "va"), log (2) - 3 / 8, 1e-14)
%!assert (gmmkl (a, b, "mc", 500, "Seed", 1),
%!        gmmkl (a, b, "seed", 1, "method", "mc", "numdraws", 500))

%!test
%! [d, info] = gmmkl (a, b, {"va", "mc"}, 2e4, "Seed", 3);
%! assert ({info.method}, {"va", "mc"});
%! assert ([info.estimate; info.n], [d; 0, 2e4]);
%! assert ([info.se], [0, sqrt(0.603047 / 2e4)], 2e-4);
%! assert (info(2).lower <= 0.33891915 && 0.33891914 <= info(2).upper);
%! gmmkl_test.contains (evalc ("[~, info] = gmmkl (a, b)"), "gmmcompare");

%!error <"vaa"> gmmkl (a, b, "vaa")
%!error <unknown option "Sead"> gmmkl (a, b, "Sead", 1)
%!error <unknown option "sead"> gmmkl (a, b, "mc", "sead", 1)
%!error <"NumDraws"> gmmkl (a, b, "mc", -1)
%!error <"b" must be a Gaussian mixture> gmmkl (a, rand (9, 1))
%!error <"Sigma"> gmmkl (rmfield (a, "Sigma"), b)
%!error id=gmmkl:mismatch gmmkl (a, gmm (1, [0, 0], eye (2)))
