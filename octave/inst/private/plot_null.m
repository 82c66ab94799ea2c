## The picture of gmmtest's statistic over the permutations, and of the value that was observed.

function picture = plot_null (stats)
  usable = @(value) is_real_array (value) && isvector (value) && any (isfinite (value));
  if (! isscalar (stats) || ! all (isfield (stats, {"statistic", "p", "measure"}))
      || ! all (cellfun (usable, {stats.null, stats.statistic, stats.p}))
      || ! isscalar (stats.statistic) || ! isscalar (stats.p) || ! is_word (stats.measure))
    error ("gmmkl:argument", "gmmplot: \"stats\" must be the second output of gmmtest");
  endif
  null = double (stats.null(isfinite (stats.null)));
  spread = [min(null), max(null)];
  spread += [-1, 1] * merge (diff (spread) > 0, 0, 0.01 * max (abs (spread(1)), 1));
  edges = linspace (spread(1), spread(2), min (round (2 * numel (null) ^ 0.4), 60) + 1);
  counts = accumarray (lookup (edges, null(:), "lr"), 1, [numel(edges) - 1, 1])';
  bars = plot_layer ("area", repelem (edges, 2), [0, repelem(counts, 2), 0], "colour", 1,
                     "tint", 0.55, "label", sprintf ("%d permutations", numel (stats.null)));
  mark = plot_layer ("line", double (stats.statistic([1, 1])), [0, max(counts)], "colour", 2,
                     "size", 2, "label",
                     sprintf ("Observed, %.3g (p = %.2g)", stats.statistic, stats.p));
  across = merge (strcmp (stats.measure, "score"), "Score statistic",
                  ["Divergence (", stats.measure, ")"]);
  picture = plot_single ([bars, mark], across, "Permutations");
  picture.panels.ymin = 0;
endfunction
