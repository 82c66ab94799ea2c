## A forked child must not wait for the threads that its parent started, even in another function.

%!testif ; isunix () && ! ismac ()
%! code = ['function job (), a = gmmfit (randn (1e5, 4), 2, "Threads", 2, "MaxIter", 2, "TolFun", 0, ', ...
%!         '"Start", gmm ([0.5, 0.5], eye (2, 4), eye (4))); child = fork (); ', ...
%!         'if (child == 0) gmmkl (a, gmm (1, 1:4, eye (4)), "mc", 1e6, "Threads", 2); ', ...
%!         'disp ("the child is done"); else waitpid (child); end, end, job ()'];
%! command = "timeout -s KILL 60 '%s' --norc -H --path '%s' --eval '%s' 2>&1";
%! [~, said] = system (sprintf (command, gmmkl_test.program (), gmmkl_test.folder (), code));
%! gmmkl_test.contains (said, "the child is done");
