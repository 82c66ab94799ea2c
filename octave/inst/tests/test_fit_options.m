## gmmfit's options, and its standing in for fitgmdist.

%!function model = em_step (model, X)
%!  joint = zeros (rows (X), rows (model.mu));
%!  for c = 1:rows (model.mu)
%!    [S, R] = deal (model.Sigma(:, :, c), X - model.mu(c, :));
%!    joint(:, c) = model.ComponentProportion(c) * exp (-sum (R / S .* R, 2) / 2) / sqrt (det (S));
%!  endfor
%!  P = joint ./ sum (joint, 2);
%!  model.ComponentProportion = mean (P);
%!  model.mu = P' * X ./ sum (P)';
%!  for c = 1:rows (model.mu)
%!    R = X - model.mu(c, :);
%!    model.Sigma(:, :, c) = R' * (P(:, c) .* R) / sum (P(:, c));
%!  endfor
%!endfunction

%!shared X, z, start, steps
%! [X, z] = gmmkl_test.clusters ([130, 71], [0, 0, 1; 5, 3, -2], [1, 1.4]);
%! start = gmm ([0.5, 0.5], [3, 3, 0; 1, 0, 0], 4 * eye (3));
%! steps = @(varargin) gmmfit (X, 2, "Start", start, "MaxIter", 2, "TolFun", 0, varargin{:});

%!test
%! [a, want] = deal (gmmkl_test.quietly (steps), em_step (em_step (start, X), X));
%! assert ({a.mu, a.Sigma, a.ComponentProportion}, {want.mu, want.Sigma, want.ComponentProportion},
%!         1e-11);
%! assert ([a.NumIterations, numel(a.Trace), a.NumParameters, a.NumObservations], [2, 3, 19, 201]);

## Sigma has gmdistribution's shape for each structure.
%!test
%! shape = @(type, shared) size (steps ("CovarianceType", type, "SharedCovariance", shared).Sigma);
%! assert ({shape("full", false), shape("Full", true), shape("diagonal", false), ...
%!          shape("diagonal", true), shape("spherical", false)},
%!         {[3, 3, 2], [3, 3], [1, 3, 2], [1, 3], [1, 3, 2]});

%!test
%! want = steps ("CovarianceType", "diagonal", "SharedCovariance", true, "RegularizationValue",
%!               0.1);
%! assert (steps ("covtype", "Diagonal", "SharedCov", true, "Regularize", 0.1), want);
%! assert (steps ("CovarType", true, "SharedCov", 1, "Regularize", 0.1), want);

%!test
%! options = struct ("MaxIter", 2, "TolFun", 0, "Display", "notify", "TolX", []);
%! assert (gmmfit (X, "Start", start, "Options", options), steps ());
%! assert (gmmfit (X, [], "Start", start, "TolFun", 0, "Options", struct ("MaxIter", 2)), steps ());
%! assert (steps ("Start", rmfield (start, "ComponentProportion")), steps ());

%!test
%! best = gmmfit (X, 2, "Seed", 1).NegativeLogLikelihood;
%! for way = {"plus", "randSample", "cluster", z, z', {"p", "q"}(z), [0, 0, 0; 4, 4, 0]}
%!   assert (gmmfit (X, 2, "Start", way{1}, "Seed", 1).NegativeLogLikelihood, best, 1e-5);
%! endfor
%! assert (gmmfit (X, 2, "Start", 3 - z).mu(:, 1), [5; 0], 0.4);
%! assert (gmmfit (X, 2, "Replicates", 3, "Seed", 1).NumStarts, 3);

%!warning <MaxIter> assert (! gmmfit (X, 2, "Start", start, "MaxIter", 1).Converged);

%!test
%! show = @(level) nthargout (2, @gmmkl_test.warned, @() steps ("Display", level));
%! assert (isempty (show ("off")));
%! last = sprintf ("2 iterations, log-likelihood %.10g\n", -steps ().NegativeLogLikelihood);
%! assert (show ("final"), last);
%! gmmkl_test.contains (show ("iter"), sprintf ("iteration 1, log-likelihood %.10g",
%!                                              steps ().Trace(2)));
%! assert (gmmkl_test.warned (@() steps ("Display", "iter")), steps ());

## Whole weights are repeated rows, as a vector or as a column of the data.
%!test
%! w = mod (1:201, 4)';
%! run = @(Y, varargin) gmmfit (Y, "Start", start, "MaxIter", 3, "TolFun", 0, varargin{:});
%! want = run (repelem (X, w, 1));
%! for a = {run(X, "Weights", w), run([w, X], "Weights", 1), ...
%!          run([X, w], "Weights", "w", "VariableNames", {"x", "y", "z", "w"})}
%!   assert ({a{1}.mu, a{1}.Sigma, a{1}.BIC}, {want.mu, want.Sigma, want.BIC}, 1e-9);
%! endfor

%!assert (steps ("Weights", ones (201, 1) / 201).BIC, steps ().BIC, 1e-8)
%!error <"Options"> steps ("Options", 3)

## With y missing at random, the estimates follow from the regression of y on x.
%!test
%! [x, y] = deal (X(:, 1), X(:, 2));
%! seen = x < 4;
%! slope = polyfit (x(seen), y(seen), 1);
%! y(! seen) = NA;
%! a = gmmkl_test.warned (@() gmmfit ([x, y], 1));
%! assert (a.NumMissing, nnz (! seen));
%! assert ([a.mu, a.Sigma(1, :)], [mean(x), polyval(slope, mean (x)), ...
%!                                 var(x, 1) * [1, slope(1)]], 1e-3);

%!test
%! a = gmmfit (X, "Start", start, "Fixed", {"weights", "means"});
%! assert ({a.ComponentProportion, a.mu, a.NumParameters}, {[0.5, 0.5], start.mu, 12});

%!test
%! a = gmmfit (X, [1:3, 150], "CovarianceType", {"full", "spherical"}, "Seed", 1);
%! table = a.Selection;
%! assert ({a.NumComponents, a.CovarianceType, size(table)}, {2, "spherical", [8, 1]});
%! assert (table([table.chosen]).BIC, a.BIC);
%! skipped = table([table.k] == 150 & strcmp ({table.covariance}, "full"));
%! assert (isnan (skipped.BIC) && ! isempty (skipped.note));
%! assert (gmmfit (X, "Seed", 1).NumComponents, 2);

## Every usual type of label gives the same groups.
%!test
%! words = {"treated", "control"}(z);
%! for pair = {z, [1; 2]; int8(z'), int8([1; 2]); z == 2, [false; true]
%!             num2cell(z / 4), [0.25; 0.5]; "ab"(z), {"a"; "b"}; char({"a", ...
%!                                                                      "bb"}(z)), {"a"; "bb"}}'
%!   [models, groups] = gmmfit (X, 1, "By", pair{1});
%!   assert (groups, pair{2});
%!   assert ([models{1}.mu; models{2}.mu], [mean(X(z == 1, :)); mean(X(z == 2, :))], 1e-12);
%! endfor
%! [models, groups] = gmmfit (X, 1, "By", words);
%! assert ({groups, models{1}.NumObservations}, {{"control"; "treated"}, 71});

%!error <"By"> gmmfit (X, 1, "By", z(2:end))
%!error <"By"> gmmfit (X, 1, "By", X)
%!error <no row a label> gmmfit (X, 1, "By", NaN (size (z)))
%!error <100% \\n> gmmfit (X, 2, "By", [{'100% \n'}; repmat({"rest"}, 200, 1)])

%!testif ; gmmkl_test.statistics ()
%! for type = {"full", "diagonal"}
%!   for shared = [false, true]
%!     a = steps ("CovarianceType", type{1}, "SharedCovariance", shared);
%!     object = gmdistribution (a.mu, a.Sigma, a.ComponentProportion);
%!     assert ({object.CovarianceType, object.SharedCovariance}, {type{1}, shared});
%!     assert (gmmpdf (object, X), pdf (object, X), -1e-11);
%!     assert (gmmposterior (a, X), posterior (object, X), 1e-11);
%!     assert (gmmdist ({object, a}, "cs"), zeros (2), 1e-12);
%!   endfor
%! endfor

%!testif ; gmmkl_test.statistics ()
%! given = {"Start", start, "RegularizationValue", 0.05, "Weights", 1 + mod(1:201, 3)', ...
%!          "Options", struct("MaxIter", 2, "TolFun", 0, "Display", "off")};
%! [theirs, ours] = deal (fitgmdist (X, 2, given{:}), gmmfit (X, 2, given{:}));
%! assert ({ours.mu, ours.Sigma}, {theirs.mu, theirs.Sigma}, 1e-10);
%! assert (gmmfit (X, "Start", theirs).Converged);
