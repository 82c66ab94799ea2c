## Ctrl-C, as a real signal to another Octave. Left alone, each call would run for many minutes.

%!function interrupt (session, call)
%!  session.ask (['say ("begun"); try, result = ', call, '; catch, result = "caught"; end']);
%!  assert (session.hear (), "begun");
%!  pause (0.3);
%!  kill (session.pid, SIG ().INT);
%!  session.ask ("say (result);");
%!  said = session.hear ();
%!  assert (strcmp (said, "untouched"), "%s left %s", call, said);
%!endfunction

%!function [session, guard] = prepared_child ()
%!  [session, guard] = gmmkl_test.child ();
%!  session.ask ('result = "untouched"; a = gmm ([0.5, 0.5], [0, 0; 1, 1], eye (2));');
%!  session.ask ('b = gmm ([0.2, 0.8], [0, 1; 1, 0], eye (2)); X = gmmrnd (a, 1e5);');
%!  session.ask ('forever = {"Start", b, "MaxIter", 1e7, "TolFun", 0};');
%!endfunction

%!testif ; isunix ()
%! [session, guard] = prepared_child ();
%! for call = {'gmmkl (a, b, "mc", 1e12)', 'gmmdiv (a, b, "js", "Tol", 0, "NumDraws", 1e12)', ...
%!             'gmmfit (X, forever{:})', 'gmmfit (X, 20:60)', ...
%!             'gmmfit (X, "By", X(:, 1) > 0, forever{:})', ...
%!             'gmmdist (repmat ({a, b}, 1, 20), "kl", "mc", 1e10)', ...
%!             'gmmtest (X, X, 3, "NumPermutations", 1e5)', ...
%!             'gmmfit (gmmchunks (1:3, @(key) X), forever{:})'}
%!   interrupt (session, call{1});
%! endfor
%! session.ask ('say (gmmchunks ("last").NumComponents + gmmkl (gmm (1, 0, 1), gmm (1, 2, 1)));');
%! assert (session.hear (), "4");

## Each of these calls holds tens of megabytes when the signal comes.
%!testif ; isfile ("/proc/self/status")
%! [session, guard] = prepared_child ();
%! session.ask ('wide = @(m) gmm (ones (1, 20) / 20, m * ones (20, 300), eye (300));');
%! session.ask ('c = wide (0); d = wide (1);');
%! held = zeros (1, 7);
%! for i = 1:7
%!   interrupt (session, 'gmmkl (c, d, "mc", 1e12)');
%!   session.ask ("say (gmmkl_test.resident ());");
%!   held(i) = str2double (session.hear ());
%! endfor
%! assert (min (held(6:7)) - max (held(1:2)) < 40);
