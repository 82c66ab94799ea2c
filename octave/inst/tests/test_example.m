## The worked analysis runs, and finds what its text says.

%!testif ; gmmkl_test.can_plot () && gmmkl_test.statistics () && gmmkl_test.has_mclust ()
%! guard = gmmkl_test.hidden_figure ();
%! [before, visible] = deal (findall (0, "type", "figure"), get (0, "defaultfigurevisible"));
%! set (0, "defaultfigurevisible", "off");
%! unwind_protect
%!   evalc ('source (gmmkl_test.folder ("examples", "compare_groups.m"))');
%! unwind_protect_cleanup
%!   set (0, "defaultfigurevisible", visible);
%!   close (setdiff (findall (0, "type", "figure"), before));
%! end_unwind_protect
%! assert (d, 3.45, 0.45);
%! assert (parts.variable{parts.alone == min (parts.alone)}, "CD4");
%! assert (parts.given_rest(1) > 1);
%! assert (nnz (diff (strncmp (groups(leaves), "control", 7))), 1);
%! assert (p, 0.01, 1e-12);
