## The worked analysis runs, and finds what its text says.

%!testif ; gmmkl_test.can_plot () && gmmkl_test.has_example_data ()
%! guard = gmmkl_test.hidden_figure ();
%! [before, visible] = deal (findall (0, "type", "figure"), get (0, "defaultfigurevisible"));
%! set (0, "defaultfigurevisible", "off");
%! unwind_protect
%!   evalc ('source (gmmkl_test.folder ("examples", "compare_groups.m"))');
%! unwind_protect_cleanup
%!   set (0, "defaultfigurevisible", visible);
%!   close (setdiff (findall (0, "type", "figure"), before));
%! end_unwind_protect
%! assert (result.estimates.estimate([1, 4]), [3.3; 0.5], [0.5; 0.02]);
%! assert (sum (result.variables.estimate) < result.estimates.estimate(1) / 2);
%! assert (halves.conf_low(1), 0);
%! assert (naive > halves.conf_high(1));
%! assert ([sectors.p, alike.p] < 0.01);
%! assert (alike.estimates.estimate(1) < sectors.estimates.estimate(1));
%! assert (between_schools > 2 * sectors.estimates.estimate(3));
