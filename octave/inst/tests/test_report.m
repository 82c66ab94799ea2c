## Results that releases 0.1.0 and 0.2.0 saved. The figures are those that they gave.

%!function results = saved (version)
%!  results = load (fullfile (fileparts (which ("gmmplot")), "tests", ["results-", version, ".gz"]));
%!endfunction

%!assert (regexp (evalc ('gmmsummary (saved ("0.2.0").r)'), '\nu\*? +0.81 +0.35 to 1.63 +0.01'))

%!testif ; gmmkl_test.can_plot ()
%! guard = gmmkl_test.hidden_figure ();
%! key = @() get (findobj (gcf (), "tag", "legend"), "string");
%! assert (get (get (gmmplot (saved ("0.2.0").r)(2), "xlabel"), "string"), "u");
%! gmmplot (saved ("0.2.0").r, "What", "contours");
%! assert (ismember ("50% region", key ()));
%! gmmplot (saved ("0.2.0").stats);
%! assert (key (){2}, "Observed, 4.92 (p = 0.05)");
%! gmmplot (saved ("0.1.0").stats);
%! assert (key (){2}, "Observed, 2.25 (p = 0.05)");

%!shared X, arm
%! arm = repmat ({"before"; "drug"; "sham"}, 100, 1);
%! X = gmmrnd (gmm (1, [0, 0], [1, 1]), 300, "Seed", 1) + [0, 2] .* strcmp (arm, "drug");

%!assert (regexp (evalc ('gmmtest (X, 1, "Group", arm, "Seed", 1);'), 'differ at.*drug: 100 rows'))

%!testif ; gmmkl_test.can_plot ()
%! guard = gmmkl_test.hidden_figure ();
%! [r, report] = gmmcompare (X, 1, "Group", arm, "VariableNames", {"u", "v"}, "Seed", 1);
%! gmmkl_test.contains (report, 'The furthest is "drug"');
%! gmmplot (r);
%! assert (ismember ("Differs most in v", get (findobj (gcf (), "tag", "legend"), "string")));
