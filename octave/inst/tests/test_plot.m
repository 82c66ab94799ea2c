## What gmmplot draws.

%!function render (folder)
%!  warning ("off", "all", "local");
%!  print (gcf (), "-dsvg", fullfile (folder, "picture.svg"));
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
%! curve = get (findobj (panel, "displayname", "mixture"));
%! assert (curve.ydata(:), gmmpdf (gmmmarginal (a, 2), curve.xdata), 1e-14);
%! bars = get (findobj (panel, "type", "patch"));
%! assert (polyarea (bars.xdata, bars.ydata), 1, 1e-12);
%! assert (get (get (panel, "xlabel"), "string"), "y");

## An ellipse is the 95% contour, and the second model's variables are matched by name.
%!testif ; gmmkl_test.can_plot ()
%! guard = gmmkl_test.hidden_figure ();
%! panel = gmmplot (a, b, "Variables", [1, 2], "Names", {"before", "after"});
%! for want = {"before", [5, 3], [2, 1; 1, 2]; "after", [20, 30], [2, 0; 0, 3]}'
%!   ring = get (findobj (panel, "displayname", want{1}));
%!   R = [ring.xdata(:), ring.ydata(:)] - want{2};
%!   assert (sum (R / want{3} .* R, 2), repmat (5.991464547, rows (R), 1), 1e-8);
%! endfor

%!testif ; gmmkl_test.can_plot ()
%! guard = gmmkl_test.hidden_figure ();
%! assert (numel (gmmplot (a, b, "Data", {X, X + 1})), 6);
%! panel = gmmplot (a, "Variables", 1:2);
%! assert (findobj (gcf (), "type", "axes", "-not", "tag", "legend"), panel);

%!testif ; gmmkl_test.can_plot ()
%! guard = gmmkl_test.hidden_figure ();
%! fit = gmmfit (X, 1:3, "SharedCovariance", [false, true], "Seed", 1);
%! chosen = get (findobj (gmmplot (fit.Selection), "displayname", "chosen"));
%! assert ([chosen.xdata(1), chosen.ydata(1)], [fit.NumComponents, fit.BIC]);
%! [~, stats] = gmmtest (X, X + 1, 1, "NumPermutations", 19, "Seed", 1);
%! mark = findobj (gmmplot (stats), "displayname", "observed, p = 0.05");
%! assert (get (mark, "xdata"), stats.statistic([1, 1]));

## Names reach the picture letter for letter: they are not TeX, and not code for gnuplot.
%!testif ; gmmkl_test.can_plot ()
%! guard = gmmkl_test.hidden_figure ();
%! [folder, remover] = gmmkl_test.scratch ();
%! a.VariableNames = {'CD4_x^2 \alpha', 'say "hi" 5%d', 'a`echo b`@c'};
%! for variables = {1:3, [1, 2]}
%!   gmmplot (a, a, "Variables", variables{1}, "Names", {'off', 'p_1 "q" \n `echo r`'});
%!   render (folder);
%!   picture = strrep (fileread (fullfile (folder, "picture.svg")), "&quot;", '"');
%!   for name = [a.VariableNames(variables{1}), {">off<", 'p_1 "q" \n `echo r`'}]
%!     assert (! isempty (strfind (picture, name{1})), "the picture lacks %s", name{1});
%!   endfor
%! endfor
