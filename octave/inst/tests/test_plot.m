## What gmmplot draws.

%!function picture = rendered ()
%!  state = warning ("off", "all");
%!  restorer = onCleanup (@() warning (state));
%!  [folder, remover] = gmmkl_test.scratch ();
%!  print (gcf (), "-dsvg", fullfile (folder, "picture.svg"));
%!  picture = strrep (fileread (fullfile (folder, "picture.svg")), "&quot;", '"');
%!endfunction

## The lines of a panel that have COUNT points or more, in the order of drawing.
%!function lines = strokes (panel, count)
%!  lines = flipud (get (findobj (panel, "type", "line", "-not", "linestyle", "none")));
%!  lines = lines(cellfun (@numel, {lines.xdata}) >= count);
%!endfunction

%!function names = key ()
%!  names = get (findobj (gcf (), "tag", "legend"), "string")(:)';
%!endfunction

%!shared a, b, X
%! a = gmm ([0.7, 0.3], [0, 0, 1; 5, 3, 2], [2, 1, 0; 1, 2, 0; 0, 0, 1], "VariableNames",
%!          {"x", "y", "z"});
%! b = gmm (1, [10, 20, 30], [1, 2, 3], "VariableNames", {"z", "x", "y"});
%! X = gmmrnd (a, 200, "Seed", 1);

## The curve is the density, and the histogram has area 1.
%!testif ; gmmkl_test.can_plot ()
%! guard = gmmkl_test.hidden_figure ();
%! panel = gmmplot (a, "Variables", "y", "Data", [X; NaN, NaN, Inf]);
%! curve = strokes (panel, 50)(1);
%! assert (curve.ydata(:), gmmpdf (gmmmarginal (a, 2), curve.xdata), 1e-14);
%! bars = get (findobj (panel, "type", "patch"));
%! assert (polyarea (bars.xdata, bars.ydata), 1, 1e-12);
%! assert (get (get (panel, "xlabel"), "string"), "y");

## The second model's variables are matched by name, and the settings reach the lines.
%!testif ; gmmkl_test.can_plot ()
%! guard = gmmkl_test.hidden_figure ();
%! panel = gmmplot (a, b, "Variables", [1, 2], "Names", {"before", "after"}, "Mass", 0.9,
%!                  "Colors", [0, 0, 0; 1, 0, 0], "LineStyles", {"-", ":"}, "XLim", [-9, 40],
%!                  "YLabel", "up");
%! ring = strokes (panel, 20)(2);
%! R = [ring.xdata(1:end-1); ring.ydata(1:end-1)]' - [20, 30];
%! assert (R .^ 2 * [1/2; 1/3], repmat (4.60517, rows (R), 1), 0.01);
%! assert ({ring.color, ring.linestyle, xlim(panel)}, {[1, 0, 0], ":", [-9, 40]});
%! assert (key (), {"before", "after", "90% region"});
%! assert (get (get (panel, "ylabel"), "string"), "up");
%! gmmplot (a, b, "Variables", 1, "Legend", "off");
%! assert (isempty (findobj (gcf (), "tag", "legend")));

## "hold on" crops neither what was there nor what comes later, and the legend stays inside.
%!testif ; gmmkl_test.can_plot ()
%! guard = gmmkl_test.hidden_figure ();
%! plot ([-50, 0], [0, 70], "displayname", "mine");
%! xlabel ("kept");
%! hold on;
%! panel = gmmplot (a, "Variables", 1:2);
%! assert (axis () .* [-1, 1, -1, 1] >= [50, 8, 3, 70]);
%! assert ({key(){1}, get(get (panel, "xlabel"), "string")}, {"mine", "kept"});
%! assert (isempty (strfind (get (findobj (gcf (), "tag", "legend"), "location"), "outside")));
%! plot (900, -900);
%! assert (axis () .* [-1, 1, -1, 1] >= [50, 900, 900, 70]);
%! gmmkl_test.contains (gmmkl_test.refusal (@() gmmplot (a)), "hold on");

## Pairs take the place of one subplot, or of the whole figure until the next plot.
%!testif ; gmmkl_test.can_plot ()
%! guard = gmmkl_test.hidden_figure ();
%! assert (numel (gmmplot ({a, b}, X, "By", 1 + (X(:, 1) > 2))), 6);
%! panel = gmmplot (a, "Variables", 1:2);
%! assert (findobj (gcf (), "type", "axes", "-not", "tag", "legend"), panel);
%! [left, right] = deal (subplot (1, 2, 1), subplot (1, 2, 2));
%! places = cell2mat (get (gmmplot (a, "Parent", right), "position"));
%! assert (isaxes (left) && all (places(:, 1) > 0.5));

%!testif ; gmmkl_test.can_plot ()
%! guard = gmmkl_test.hidden_figure ();
%! fit = gmmfit (X, 1:4, "Seed", 1);
%! other = find (! [fit.Selection.chosen] & isfinite ([fit.Selection.BIC]), 1);
%! [fit.Selection(other).BIC, fit.Selection(other).note] = deal (fit.BIC - 1, "a spike");
%! panel = gmmplot (fit, "What", "selection");
%! chosen = get (findobj (panel, "marker", "o", "linestyle", "none")(end));
%! assert ([chosen.xdata, chosen.ydata], [fit.NumComponents, fit.BIC]);
%! assert (key ()(7:9), {"Others", "Chosen", "Passed over"});
%! gmmkl_test.contains (strjoin (cellstr (get (get (panel, "title"), "string"))'), "a spike.");
%! gmmplot (rmfield (fit.Selection, intersect (fieldnames (fit.Selection), {"code"})));
%! assert (any (strncmp (key (), "shared", 6)));

%!testif ; gmmkl_test.can_plot ()
%! guard = gmmkl_test.hidden_figure ();
%! [~, stats] = gmmtest (X, X + 1, 1, "NumPermutations", 19, "Seed", 1);
%! assert (strokes (gmmplot (stats), 2).xdata, stats.statistic([1, 1]));
%! assert (key (){1}, "19 permutations");

## Names reach the picture letter for letter: they are not TeX, and not code for gnuplot.
%!testif ; gmmkl_test.can_plot ()
%! guard = gmmkl_test.hidden_figure ();
%! a.VariableNames = {'CD4_x^2 \alpha', 'say "hi" 5%d', 'a`echo b`@c'};
%! other = 'p_1 "q" \n `echo r`';
%! for variables = {1:3, [1, 2]}
%!   gmmplot (a, a, "Variables", variables{1}, "Names", {'off', other}, "Title", [other, "!"]);
%!   picture = rendered ();
%!   for name = [a.VariableNames(variables{1}), {">off<", [other, "<"], [other, "!"]}]
%!     assert (! isempty (strfind (picture, name{1})), "the picture lacks %s", name{1});
%!   endfor
%! endfor
%! gmmplot (a, "What", "profiles");
%! picture = rendered ();
%! cellfun (@(name) gmmkl_test.contains (picture, name), a.VariableNames);

## A comparison's summary keeps its line of results under a title.
%!testif ; gmmkl_test.can_plot ()
%! guard = gmmkl_test.hidden_figure ();
%! sample = @(w, seed) gmmrnd (gmm (w, [0, 0; 8, 0], eye (2)), 300, "Seed", seed);
%! r = gmmcompare (sample ([0.5, 0.5], 1), sample ([0.95, 0.05], 2), 2, "Seed", 1);
%! point = findobj (gmmplot (r, "Title", "Shares")(1), "type", "line", "ydata", 0);
%! assert (get (point, "xdata"), r.variables.estimate(1));
%! cellfun (@(part) gmmkl_test.contains (rendered (), part), {"Shares", "p = 0.001"});
%! assert (isscalar (gmmplot (r, "What", "contours")));
%! gmmkl_test.contains (gmmkl_test.refusal (@() gmmplot (rmfield (r, "level"))), "gmmcompare");

## Axes may come first, and colours may be named.
%!testif ; gmmkl_test.can_plot ()
%! guard = gmmkl_test.hidden_figure ();
%! [left, right] = deal (subplot (1, 2, 1), subplot (1, 2, 2));
%! assert (gmmplot (left, b, "Variables", 1, "Colors", "r"), left);
%! assert (strokes (left, 100)(1).color, [1, 0, 0]);
%! curves = strokes (gmmplot (right, b, b, "Variables", 1, "Colors", {"black", "#0000FF"}), 100);
%! assert (vertcat (curves.color), [0, 0, 0; 0, 0, 1]);

## A title keeps the line beneath it, which here says that a wild value is left out.
%!testif ; gmmkl_test.can_plot ()
%! guard = gmmkl_test.hidden_figure ();
%! assert (xlim (gmmplot (a, [X; 1e6, 0, 0], "Variables", 1, "Title", '"2 m"'))(2) < 20);
%! cellfun (@(part) gmmkl_test.contains (rendered (), part), {'"2 m"', "Extreme values"});

## Profiles are standardised by the mixture's moments, and their bars are gmmconfint's intervals.
%!testif ; gmmkl_test.can_plot ()
%! guard = gmmkl_test.hidden_figure ();
%! model = gmm ([0.5, 0.5], [-3, 106; 3, 94], "SD", [4, 8; 4, 8]);
%! curve = strokes (gmmplot (model, "What", "profiles", "Variables", [2, 1]), 2)(1);
%! assert (curve.ydata, [0.6, -0.6], 1e-14);
%! fit = gmmfit (X, 2, "Seed", 1);
%! bars = strokes (gmmplot (fit, X, "What", "profiles", "Standardise", false, "Level", 0.8), 27);
%! t = gmmconfint (fit, X, "Level", 0.8);
%! at = strcmp (t.parameter, "mean") & t.component == 2 & t.variable == 3;
%! assert (bars(2).ydata(19:20), [t.lower(at), t.upper(at)], 1e-12);
