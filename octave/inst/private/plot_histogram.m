## Draws a histogram of the finite values of X between LIMITS, on the scale of a density.
## Unless it is FILLED, it is an outline, through which another shows.

function handle = plot_histogram (panel, x, limits, colour, filled)
  x = x(isfinite (x));
  bins = min (max (round (2 * numel (x) ^ 0.4), 8), 80);
  edges = linspace (limits(1), limits(2), bins + 1);
  ## Bins that hold different numbers of rounding steps would show a comb.
  step = min (diff (unique (x)));
  if (! isempty (step) && step > (edges(2) - edges(1)) / 8)
    width = step * max (round ((edges(2) - edges(1)) / step), 1);
    edges = min (x) - step / 2 + width * (0:floor ((max (x) - min (x) + step / 2) / width) + 1);
  endif
  counts = accumarray (lookup (edges, x(:), "lr"), 1, [numel(edges) - 1, 1])';
  heights = counts ./ diff (edges) / max (numel (x), 1);
  outline = {"xdata", repelem(edges, 2)', "ydata", [0, repelem(heights, 2), 0]'};
  if (filled)
    handle = patch (panel, outline{:}, "facecolor", 0.6 + 0.4 * colour, "edgecolor", colour);
  else
    handle = line (panel, outline{:}, "color", colour);
  endif
endfunction
