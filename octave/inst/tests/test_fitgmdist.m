## Calls that were written for fitgmdist.

%!shared X, start, step
%! X = gmmkl_test.clusters ([60, 40], [0, 0; 3, 2], [1, 1]);
%! start = struct ("mu", [0, 0; 2, 2], "Sigma", cat (3, eye (2), eye (2)),
%!                 "ComponentProportion", [0.9, 0.1]);
%! step = @(from, varargin) gmmfit (X, 2, "Start", from, "MaxIter", 1, "TolFun", 0, varargin{:});

## The weights after one step are the mean posteriors under the start.
%!test
%! terms = [0.9 * exp(-sumsq (X, 2) / 2), 0.1 * exp(-sumsq (X - 2, 2) / 2)];
%! older = setfield (rmfield (start, "ComponentProportion"), "PComponents", [0.9, 0.1]);
%! for from = {start, older, setfield(start, "ComponentProportion", [9; 1])}
%!   assert (step (from{1}).ComponentProportion, mean (terms ./ sum (terms, 2)), 1e-12);
%! endfor

%!assert (step (start, "Replicates", 5), step (start))
%!assert (step (start, "ProbabilityTolerance", 1e-8), step (start))
%!assert (gmmfit (X, 2, "Start", start, "Options", struct ("MaxIter", Inf)),
%!        gmmfit (X, 2, "Start", start))
%!warning <"TolX" of "Options" is not used>
%! assert (step (start, "Options", struct ("TolX", 1e-3, "Jacobian", [])), step (start));

## A second column of weights is a least variance.
%!test
%! x = [zeros(20, 1); (10:29)'];
%! weights = [ones(40, 1), 0.5 * ones(40, 1)];
%! a = gmmkl_test.quietly (@() gmmfit (x, 2, "Start", 1 + (x > 0), "Weights", weights));
%! assert (a.Sigma(1), 0.5, 1e-6);
%!assert (step (start, "Weights", [ones(100, 1), zeros(100, 1)]).mu, step (start).mu, 1e-12)

%!error <second column> step (start, "Weights", [ones(100, 1), -ones(100, 1)])
%!error <"ProbabilityTolerance"> step (start, "ProbabilityTolerance", 0.1)
%!error <"Replicates"> step (start, "Replicates", -2)
%!error <not negative> step (setfield (start, "ComponentProportion", [2, -1]))
