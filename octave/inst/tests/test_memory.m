## Errors unwind through the calls without leaking, and doubles are not copied.

%!function megabytes = growth (action, times)
%!  for round = 1:2
%!    before = gmmkl_test.resident ();
%!    for i = 1:times
%!      gmmkl_test.refusal (action);
%!    endfor
%!  endfor
%!  megabytes = gmmkl_test.resident () - before;
%!endfunction

## The core holds a copy of this model, of 2 MB, when each error is raised.
%!shared a
%! a = gmm (ones (1, 100) / 100, zeros (100, 1250), ones (1, 1250));
%!testif ; isfile ("/proc/self/status")
%! assert (growth (@() gmmkl (a, a, "no such method"), 30) < 15);
%! assert (growth (@() gmmkl (a, a, "Seed"), 30) < 15);
%! assert (growth (@() gmmfit (gmmchunks (1, @(key) error ("lost")), "Start", a), 30) < 15);

%!testif ; isfile ("/proc/self/status")
%! a.Collapsed = (1:100) == 1;
%! warning ("error", "gmmkl:collapsed", "local");
%! assert (growth (@() gmmkl (a, gmm (1, a.mu(1, :), a.Sigma(:, :, 1)), "min"), 30) < 15);

## 160 MB of data, in memory and in pieces, raise the peak by much less than that.
%!testif ; isfile ("/proc/self/status")
%! [session, guard] = gmmkl_test.child ();
%! session.ask ("X = randn (2.5e6, 8); piece = X(1:1e5, :); before = getrusage ().maxrss;");
%! session.ask ("gmmfit (X, 1); gmmfit (gmmchunks (1:25, @(key) piece + key), 1);");
%! session.ask ("say ((getrusage ().maxrss - before) / 1024);");
%! assert (str2double (session.hear ()) < 80);

## Under a cap of 3 GB, a result of 4 GB is refused, and a smaller one is held only once.
%!testif ; isfile ("/proc/self/status")
%! code = ['try, gmmrnd (gmm (1, 0, 1), 5e8); catch e, disp (e.identifier); end;', ...
%!         'before = getrusage ().maxrss; x = gmmrnd (gmm (1, 0, 1), 2e7);', ...
%!         'printf ("copies %d.", round ((getrusage ().maxrss - before) * 1024 / sizeof (x)));'];
%! command = ["ulimit -v 3000000; OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 ", ...
%!            "'%s' --norc -H --path '%s' --eval '%s'"];
%! [~, said] = system (sprintf (command, gmmkl_test.program (), gmmkl_test.folder (), code));
%! assert (said, "gmmkl:memory\ncopies 1.");
