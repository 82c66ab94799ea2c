## Whole analyses, from data to an answer.

%!shared X, Y, a, b, names
%! names = {"p", "q", "r"};
%! X = gmmkl_test.clusters ([200, 100], [0, 0, 0; 5, 4, 1], [1, 1.3], 1);
%! Y = gmmkl_test.clusters ([150, 150], [0, 4, 0; 5, 0, 1], [1, 1.3], 2);
%! a = gmmfit (X, 2, "VariableNames", names, "Seed", 1);
%! b = gmmfit (Y, 2, "VariableNames", names, "Seed", 1);

## Variables are matched by name.
%!test
%! turned = gmmmarginal (a, {"r", "p", "q"});
%! assert (gmmkl (a, turned), 0, 1e-10);
%! assert (gmmdist ({a, turned}), zeros (2), 1e-10);
%! turned.VariableNames = {};
%! assert (gmmkl (a, turned) > 1);
%!error <"p"> gmmkl (gmmmarginal (a, 1:2), gmmmarginal (b, 2:3))

## The groups differ in how p and q go together, which neither shows alone.
%!test
%! parts = gmmexplain (a, b, "Seed", 1);
%! assert (parts.variable, names');
%! assert (all (parts.alone < 0.2) && all (parts.given_rest(1:2) > 2));
%! assert (parts.alone(2), gmmkl (gmmmarginal (a, "q"), gmmmarginal (b, "q")), -1e-6);
%! shares = gmmexplain (a, b, "By", "component", "Seed", 1);
%! assert (sum (shares.contribution), gmmkl (a, b, "Seed", 1), -0.01);

%!test
%! D = gmmdist ({a, b, gmmreduce(a, 1)}, "Seed", 1);
%! assert (D, D');
%! assert (D(1, 2), gmmkl (a, b, "Seed", 1) + gmmkl (b, a, "Seed", 1), -0.05);
%! K = gmmdist ({a, b}, "kl", "va");
%! assert ([K(1, 2), K(2, 1)], [gmmkl(a, b, "va"), gmmkl(b, a, "va")], 1e-12);

%!warning <ceiling> gmmdist ({gmm(1, 0, 1), gmm(1, 200, 1)}, "js");

%!assert (gmmtest (X, Y, 2, "NumPermutations", 49, "Seed", 1), 0.02, 1e-12)

## Between two halves of one sample, p is uniform.
%!test
%! p = zeros (1, 40);
%! for seed = 1:40
%!   Z = gmmkl_test.clusters ([70, 50], [0, 0; 5, 4], [1, 1], seed);
%!   p(seed) = gmmtest (Z(1:60, :), Z(61:end, :), 2, "NumPermutations", 19, "Seed", seed);
%! endfor
%! assert (nnz (p <= 0.05) <= 7);
%! assert (mean (p), 0.525, 0.16);

%!test
%! x = X(1, :);
%! given = gmmlogpdf (gmmconditional (a, {"r", "q"}, x([3, 2])), x(1));
%! assert (given + gmmlogpdf (gmmmarginal (a, 2:3), x(2:3)), gmmlogpdf (a, x), 1e-10);

## A maximum-likelihood mixture has the data's mean and covariance, and merging keeps them.
%!test
%! one = gmmreduce (a, 1);
%! assert ({one.mu, one.Sigma, one.VariableNames}, {mean(X), cov(X, 1), names}, 1e-6);

%!testif ; gmmkl_test.statistics ()
%! iris = load ("fisheriris");
%! [models, groups] = gmmfit (iris.meas, 1, "By", iris.species);
%! tree = linkage (squareform (gmmdist (models)));
%! assert (sort (groups(tree(1, 1:2))), {"versicolor"; "virginica"});

## Six subjects of one population and six of another.
%!test
%! rows = [X(1:2:end, :); X(2:2:end, :); Y];
%! subject = [mod(1:300, 6), 6 + mod(1:300, 6)];
%! assert (gmmtest (rows, 2, "Group", subject > 5, "Subject", subject, "Seed", 1) < 0.01);
%! D = gmmdist (rows, "js", "By", subject, "Seed", 1);
%! assert (max (max (D(1:6, 1:6))) < min (min (D(1:6, 7:12))));
