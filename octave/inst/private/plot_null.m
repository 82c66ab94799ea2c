## Draws the null distribution of gmmtest's statistic, and the value that was observed.

function panel = plot_null (stats)
  usable = @(value) is_real_array (value) && isvector (value) && any (isfinite (value));
  if (! isscalar (stats) || ! all (isfield (stats, {"statistic", "p", "measure"}))
      || ! all (cellfun (usable, {stats.null, stats.statistic, stats.p}))
      || ! isscalar (stats.statistic) || ! is_word (stats.measure))
    error ("gmmkl:argument", "gmmplot: \"stats\" must be the second output of gmmtest");
  endif
  null = double (stats.null(isfinite (stats.null)));
  spread = [min(null), max(null)];
  spread += [-1, 1] * merge (diff (spread) > 0, 0, 0.5);

  panel = newplot ();
  bars = plot_histogram (panel, null, spread, [0.5, 0.5, 0.5], true);
  top = 1.05 * max (get (bars, "ydata"));
  mark = line (panel, stats.statistic([1, 1]), [0, top], "color", plot_colour (2), "linewidth", 2);
  range = [min([0, spread, stats.statistic]), max([spread, stats.statistic])];
  set (panel, "xlim", range + [0, 0.05] * diff (range), "ylim", [0, top]);
  plot_labels (panel, ["divergence (", stats.measure, ")"], "density");
  names = {sprintf("%d permutations", numel (stats.null)), sprintf("observed, p = %.3g", stats.p)};
  plot_legend (panel, [bars, mark], names, "northeastoutside");
endfunction
