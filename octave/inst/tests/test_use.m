## The Gaussian-sum filter agrees with a filter on a fine grid, the tracker finds its targets, and
## the functions that use a model take any input without harm.

%!test
%! evalc ('source (gmmkl_test.folder ("examples", "gaussian_sum_filter.m"))');
%! x = (-20:0.04:20)';
%! normal = @(x, variance) exp (-x .^ 2 / (2 * variance)) / sqrt (2 * pi * variance);
%! density = @(x, e) e.chance(1) * normal (x, e.variance(1)) + e.chance(2) * normal (x, e.variance(2));
%! move = 0.04 * density (x - decay * x', motion);
%! mass = 0.04 * normal (x, 1);
%! [means, sds, evidences] = deal (zeros (steps, 1));
%! for t = 1:steps
%!   mass = (move * mass) .* density (z(t) - x, sensor);
%!   evidences(t) = sum (mass);
%!   mass /= evidences(t);
%!   means(t) = mass' * x;
%!   sds(t) = sqrt (mass' * (x - means(t)) .^ 2);
%! endfor
%! assert ([estimate, spread], [means, sds], 0.005);
%! assert (loglik, sum (log (evidences)), 0.01);
%! assert (sum (abs (0.04 * gmmpdf (belief, x) - mass)) < 0.01);

%!test
%! evalc ('source (gmmkl_test.folder ("examples", "phd_filter.m"))');
%! assert (median (abs (targets - sum (age >= 0, 2))) < 0.1);
%! assert (max (components) < 20);
%! found = sortrows (shape.mu(mass * shape.ComponentProportion > 0.5, :), 2);
%! assert (found, [position(end, [2, 3, 1])', [-1.5; 0.5; 2]], [1.5, 0.3] .* ones (3, 1));

%!shared a, X
%! a = gmm ([0.2, 0.3, 0.5], [0, 0; 1, 2; 5, 5], [2, 1; 1, 2], "VariableNames", {"x", "y"});
%! X = [0, 1; NaN, 2; 4, NaN];

%!test gmmkl_test.abuse ("gmmmoments", a);
%!test gmmkl_test.abuse ("gmmaffine", a, [1, 2; 3, 4], 1, 1, "VariableNames", {"u", "v"});
%!test gmmkl_test.abuse ("gmmmix", {a, a}, [1, 2]);
%!test gmmkl_test.abuse ("gmmproduct", a, a);
%!test gmmkl_test.abuse ("gmmupdate", a, [1, 2], eye (2), 1);
%!test gmmkl_test.abuse ("gmmreduce", a, 2, "kl", 0.1);
%!test gmmkl_test.abuse ("gmmconditional", a, [1, NaN]);
%!test gmmkl_test.abuse ("gmmmahal", a, X);
%!test gmmkl_test.abuse ("gmmoutlier", a, X, "Threads", 1);
%!test gmmkl_test.abuse ("gmmimpute", a, X, 2, "VariableNames", {"y", "x"});
%!test gmmkl_test.abuse ("gmmcuts", gmmmarginal (a, 1));
