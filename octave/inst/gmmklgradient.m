## -*- texinfo -*-
## @deftypefn  {} {@var{slope} =} gmmklgradient (@var{f}, @var{g})
## @deftypefnx {} {@var{slope} =} gmmklgradient (@var{f}, @var{g}, @var{wrt})
## @deftypefnx {} {[@var{slope}, @var{d}, @var{se}] =} gmmklgradient (@dots{}, @var{name}, @
## @var{value}, @dots{})
## The gradient of the true KL(@var{f} || @var{g}) in the parameters of either model.
##
## @var{slope} has the fields @code{ComponentProportion}, @code{mu} and @code{Sigma}, shaped like
## the model's.  A small change in the model changes the divergence by the sum of slope times
## change, over all its numbers.  Covariances must stay symmetric, and weights count as divided by
## their sum.  @code{Sigma} has a page for each component: for a shared covariance, add them up.
## @var{d} is the divergence, and @var{se} is a like struct of the slope's standard errors.
##
## For two Gaussians the result is exact.  Otherwise it rests on a fixed number of draws.  With a
## @qcode{"Seed"}, @var{d} is then a smooth function of the parameters and @var{slope} is its exact
## gradient, which is what @code{fminunc} needs.
##
## @table @asis
## @item @qcode{"Wrt"} (default @qcode{"g"})
## The same as @var{wrt}: the model whose parameters change, @qcode{"g"} or @qcode{"f"}.
##
## @item @qcode{"NumDraws"}
## The most draws, by default 100,000, though each component gets at least 384.
##
## @item @qcode{"Tol"}
## If given, draws are added until @var{d} has this relative standard error, and @qcode{"NumDraws"}
## is by default 100 million.  The result then jumps where their number changes, so leave it out
## when optimising.
##
## @item @qcode{"Seed"}, @qcode{"Threads"}, @qcode{"Progress"}
## As for @code{gmmkl}.
## @end table
##
## Where should two unit normals sit to be closest to @var{f}?
##
## @example
## @group
## function [d, slope] = distance (means, f)
##   [all, d] = gmmklgradient (f, gmm ([0.5, 0.5], means, [1, 1]), "Seed", 1);
##   slope = all.mu;
## endfunction
## f = gmm ([0.5, 0.3, 0.2], [-2, 1, 3], [1, 0.5, 1]);
## fminunc (@@(means) distance (means, f), [-1; 1], optimset ("GradObj", "on"))
## @end group
## @end example
## @seealso{gmmkl, gmmreduce}
## @end deftypefn

%!test
%! [slope, d, se] = gmmklgradient (gmm (1, 0, 1), gmm (1, 1, 4));
%! assert ([slope.mu, slope.Sigma, d, se.mu], [1 / 4, 1 / 16, log(2) - 1 / 4, 0], 1e-14);
%! slope = gmmklgradient (gmm (1, 0, 1), gmm (1, 1, 4), "f");
%! assert ([slope.mu, slope.Sigma], [-1 / 4, -3 / 8], 1e-14);

## The parameters are a log odds, the means and the log variances.
%!function [d, gradient] = objective (p, f)
%!  weights = [1, exp(p(1))] / (1 + exp (p(1)));
%!  g = gmm (weights, reshape (p(2:5), 2, 2), reshape (exp (p(6:9)), 1, 2, 2));
%!  [slope, d] = gmmklgradient (f, g, "Seed", 1, "NumDraws", 1e4);
%!  gradient = [weights(2) * slope.ComponentProportion(2); slope.mu(:); slope.Sigma(:) .* g.Sigma(:)];
%!endfunction

%!test
%! f = gmm ([0.25, 0.75], [-1, 0; 2, 1], cat (3, [1, 2], [0.5, 1]));
%! options = optimset ("GradObj", "on", "TolFun", 1e-12, "TolX", 1e-10);
%! best = fminunc (@(p) objective (p, f), [0; -2; 1; 1; 0; zeros(4, 1)], options);
%! assert (best, [log(3); f.mu(:); log(f.Sigma(:))], 1e-4);

%!error <"Wrt"> gmmklgradient (gmm (1, 0, 1), gmm (1, 0, 1), "both")
%!test gmmkl_test.abuse ("gmmklgradient", gmm ([0.5, 0.5], [0, 1], [1, 1]), gmm (1, 0, 1), "f");
