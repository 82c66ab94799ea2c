## Awkward data, fitted with nothing but k.

%!function [a, text] = fit (X, k, varargin)
%!  [a, text] = gmmkl_test.warned (@() gmmfit (X, k, "Seed", 1, varargin{:}));
%!endfunction

%!function a = clean_fit (X, k, varargin)
%!  a = gmmkl_test.quietly (@() gmmfit (X, k, "Seed", 1, varargin{:}));
%!endfunction

%!shared X, z, best
%! [X, z] = gmmkl_test.clusters ([140, 100, 60], [0, 0; 9, 2; 2, 10], [1, 0.7, 1.2]);
%! best = clean_fit (X, 3);

%!test
%! assert (gmmkl_test.agreement (best, X, z) > 0.99);
%! assert (issorted (best.mu(:, 1)) && best.Converged && ! any (best.Collapsed));
%! assert (best.NegativeLogLikelihood, -sum (gmmlogpdf (best, X)), 1e-8);
%! assert (best.Trace(end), -best.NegativeLogLikelihood);
%! assert (1 <= best.NumStartsAtBest && best.NumStartsAtBest <= best.NumStarts);

## Units, offsets and the order of the columns do not matter.
%!test
%! for unit = [1e-7, 1e8, 1e-3; 1e-7, 1e8, 1e6]
%!   scaled = clean_fit (X .* unit', 3).NegativeLogLikelihood;
%!   assert (scaled - 300 * sum (log (unit)), best.NegativeLogLikelihood, 1e-3);
%! endfor
%! assert (clean_fit (X - 1e9, 3).NegativeLogLikelihood, best.NegativeLogLikelihood, 1e-3);
%! assert (clean_fit (fliplr (X), 3).NegativeLogLikelihood, best.NegativeLogLikelihood, 1e-6);

## The likelihood never falls.
%!test
%! for seed = 1:8
%!   Y = gmmkl_test.clusters ([120, 80, 50], [0, 0, 0; 2, 1, 0; 0, 2, 1], [1, 1.5, 0.7], seed);
%!   assert (all (diff (fit (Y, 2 + mod (seed, 3)).Trace) > -1e-8));
%! endfor

## No floor touches narrow components that lie far apart.
%!test
%! [y, labels] = gmmkl_test.clusters ([400, 600], [50; 20000], [0.5, 30]);
%! assert (clean_fit (y, 2).Sigma(:), [var(y(labels == 1), 1); var(y(labels == 2), 1)], -1e-8);

%!test
%! for extra = {"site", 7 * ones(300, 1); "total", X * [1; 1]}'
%!   Y = 1e5 * [X, extra{2}];
%!   [a, text] = fit (Y, 3, "VariableNames", {"u", "v", extra{1}});
%!   gmmkl_test.contains (text, extra{1});
%!   assert (gmmkl_test.agreement (a, Y, z) > 0.98);
%! endfor

## Rounded values give no spikes, in any class.
%!test
%! y = round (gmmkl_test.clusters ([250, 250], [20; 24], [1, 1]));
%! a = fit (y, 4);
%! assert (a.Resolution, 1);
%! assert (min (a.Sigma(:)) > 0.999 / 12);
%! assert (fit (uint8 (y), 4), a);
%! assert (fit (single (y'), 4), a);

%!test
%! [Y, labels] = gmmkl_test.clusters ([180, 220], [2, 2, 2; 4, 4, 4], [0.8, 0.8]);
%! answers = min (max (round (Y), 1), 5);
%! assert (gmmkl_test.agreement (fit (answers, 2), answers, labels) > 0.93);

## A point mass is found, marked, and not passed over by a divergence.
%!test
%! [y, labels] = gmmkl_test.clusters ([150, 200, 150], [0; 12; 25], [0, 1.5, 2]);
%! [a, text] = fit (y, 3);
%! gmmkl_test.contains (text, "component 1");
%! assert (a.Collapsed, [true, false, false]);
%! assert (gmmkl_test.agreement (a, y, labels) > 0.99);
%! gmmkl_test.contains (nthargout (2, @gmmkl_test.warned, @() gmmkl (a, gmm (1, 9, 99))),
%!                      "collapsed");

%!assert (gmmkl_test.agreement (fit ([X; -9e5, 9e5], 4), X, z) > 0.98)

%!test
%! Y = gmmkl_test.clusters ([1000, 990, 10], [0, 0; 9, 0; 4, 11], [1, 1, 0.5]);
%! assert (min (fit (Y, 3).ComponentProportion), 0.005, 6e-4);

%!test
%! [across, up] = meshgrid (0:10:30, 0:10:40);
%! [Y, labels] = gmmkl_test.clusters (50 * ones (1, 20), [across(:), up(:)], ones (1, 20));
%! assert (gmmkl_test.agreement (fit (Y, 20), Y, labels) > 0.995);

## Under heavy overlap, a general optimiser finds nothing better.
%!test
%! y = gmmkl_test.clusters ([2000, 1000], [0; 1.4], [1, 0.6]);
%! part = @(w, m, s) exp (-((y - m) / exp (s)) .^ 2 / 2 - s) / sqrt (2 * pi) / (1 + exp (w));
%! cost = @(p) -sum (log (part (-p(1), p(2), p(3)) + part (p(1), p(4), p(5))));
%! [~, least] = fminunc (cost, [0.7, 0, 0, 1.4, -0.5], optimset ("TolFun", 1e-12));
%! assert (clean_fit (y, 2).NegativeLogLikelihood <= least + 0.01);

%!test
%! [Y, labels] = gmmkl_test.clusters ([350, 350], [zeros(1, 120); 2 * ones(1, 120)], [1, 1]);
%! assert (gmmkl_test.agreement (fit (Y / 1000, 2), Y / 1000, labels), 1);

## mclust 6 reaches -180.1858 on these.
%!testif ; gmmkl_test.statistics ()
%! assert (clean_fit (load ("fisheriris").meas, 3).NegativeLogLikelihood <= 180.19);

%!error <row 18> gmmfit ([X(1:17, :); 1, Inf; X], 3)
%!error <no rows|empty> gmmfit (zeros (0, 2), 2)
%!error <distinct> gmmfit (repmat (X(1:3, :), 20, 1), 5)
%!error <diagonal> gmmfit (reshape (X, 15, 40), 2)
%!error <"X"> gmmfit ({"setosa"; "virginica"}, 1)
%!error <2.5> gmmfit (X, 2.5)

%!test
%! counts = log (max (1, round (exp (2 + 0.5 * gmmrnd (gmm (1, 0, 1), 1000, "Seed", 1)))));
%! assert (rows (clean_fit (counts, 1:4).mu), 1);

%!test
%! numbered = [(1:300)', X];
%! said = evalc ('a = gmmfit (numbered, 3, "VariableNames", {"", "u", "v"}, "Seed", 1);');
%! gmmkl_test.contains (said, "row numbers");
%! assert (a.NegativeLogLikelihood, best.NegativeLogLikelihood, 1e-6);

%!error <"WeightType"> gmmfit (X, 1:3, "Weights", 1:300)
