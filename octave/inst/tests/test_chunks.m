## Fits of data in pieces.

%!function X = flaky (pieces, key)
%!  persistent reads = 0;
%!  reads = merge (key == 0, 0, reads + 1);
%!  if (reads > 20)
%!    error ("%s", "the disk is 100% gone");
%!  endif
%!  X = pieces{max(key, 1)};
%!endfunction

%!function same_fit (got, want)
%!  assert ({got.mu, got.Sigma, got.ComponentProportion, got.BIC},
%!          {want.mu, want.Sigma, want.ComponentProportion, want.BIC}, 1e-8);
%!endfunction

%!shared X, pieces, steps, in_pieces
%! X = sortrows (gmmkl_test.clusters ([500, 300, 200], [0, 0; 4, 1; 8, 7], [1, 1, 1.5]));
%! pieces = mat2cell (X, [1, 0, 399, 1, 250, 349]);
%! start = gmm ([1, 1, 1] / 3, [0, 1; 3, 3; 6, 6], eye (2));
%! steps = @(data, varargin) gmmfit (data, "Start", start, "MaxIter", 8, "TolFun", 0, varargin{:});
%! in_pieces = @(parts) gmmchunks (1:numel (parts), @(key) parts{key});

## A piece may have one row or none.
%!test same_fit (steps (in_pieces (pieces)), steps (X));
%!test same_fit (steps (in_pieces ({[], single(X), []})), steps (single (X)));
%!test same_fit (gmmfit (in_pieces ({X(1:600, 1)', X(601:end, 1)'}), 1), gmmfit (X(:, 1), 1));

%!test
%! Y = [X, mod(1:1000, 3)'];
%! Y(5:7:end, 2) = NaN;
%! options = {"Weights", "count", "VariableNames", {"x", "y", "count"}};
%! a = steps (in_pieces (mat2cell (Y, [600, 400])), options{:});
%! same_fit (a, steps (Y, options{:}));
%! assert (a.VariableNames, {"x", "y"});

## Sorted pieces still lead to the best fit.
%!assert (gmmfit (in_pieces (pieces), 1:4, "Seed", 1).BIC, gmmfit (X, 1:4, "Seed", 1).BIC, 0.01)

%!test
%! [folder, guard] = gmmkl_test.scratch ();
%! files = fullfile (folder, {"one.csv", "two.csv", "lost.csv"});
%! dlmwrite (files{1}, X(1:300, :), "precision", "%.17g");
%! dlmwrite (files{2}, X(301:end, :), "precision", "%.17g");
%! same_fit (steps (gmmchunks (files(1:2), @csvread)), steps (X));
%! gmmkl_test.contains (gmmkl_test.refusal (@() steps (gmmchunks (files, @csvread))), "lost.csv");

%!error <piece 2> steps (in_pieces ({X, [X, X]}))
%!error <piece 3> steps (in_pieces ({X, X, "text"}))
%!error <piece 2> steps (in_pieces ({X, [1, Inf; X]}))
%!error <"By"> gmmfit (in_pieces (pieces), 2, "By", 1:6)

## After a failure, the last good model carries the fit on.
%!test
%! flaky (pieces, 0);
%! large = mat2cell (Y = gmmrnd (gmmfit (X, 3, "Seed", 1), 12e4, "Seed", 1), repmat (3e4, 1, 4));
%! message = gmmkl_test.refusal (@() steps (gmmchunks (1:4, @(key) flaky (large, key))));
%! gmmkl_test.contains (message, 'piece ');
%! gmmkl_test.contains (message, 'the disk is 100% gone; gmmchunks ("last")');
%! resumed = gmmfit (in_pieces (large), "Start", gmmchunks ("last"));
%! assert (resumed.BIC, gmmfit (Y, 3, "Seed", 1).BIC, 0.01);

## The read function may use the package itself.
%!test
%! read = @(key) X + gmmfit (X, 1).mu - mean (X);
%! same_fit (steps (gmmchunks (1, read)), steps (X));
