## Which generator governs a result.

%!shared calls
%! a = gmm ([0.6, 0.4], [0, 0; 2, 1], [1, 2]);
%! b = gmm ([0.5, 0.5], [0, 1; 2, 0], eye (2));
%! X = gmmrnd (a, 60, "Seed", 1);
%! calls = {@(varargin) gmmrnd (a, 3e4, varargin{:})
%!          @(varargin) gmmkl (a, b, varargin{:})
%!          @(varargin) gmmkl (a, b, "mc", varargin{:})
%!          @(varargin) gmmdiv (a, b, "js", varargin{:})
%!          @(varargin) gmmdist ({a, b}, varargin{:})
%!          @(varargin) gmmexplain (a, b, varargin{:})
%!          @(varargin) nthargout (2, @gmmtest, X, X(1:40, :), 1, "NumPermutations", 9, ...
%!                                 varargin{:})}';

%!test
%! for call = calls
%!   rng (1);
%!   first = call{1} ();
%!   assert (! isequal (call{1} (), first));
%!   rng (1);
%!   assert (call{1} (), first);
%!   rand ("state", 7);
%!   first = call{1} ();
%!   rand ("state", 7);
%!   assert (call{1} (), first);
%! endfor

## A given seed leaves rand alone, and threads change nothing.
%!test
%! before = {rand("state"), randn("state")};
%! X = gmmkl_test.clusters ([3000, 2000], [0, 0; 2, 1], [1, 1]);
%! for call = [calls, {@(varargin) gmmfit (X, 2, varargin{:})}]
%!   assert (call{1} ("Seed", 5, "Threads", 1), call{1} ("Seed", 5, "Threads", 3));
%! endfor
%! gmmkl (gmm (1, 0, 1), gmm (1, 1, 1), "va");
%! assert ({rand("state"), randn("state")}, before);
