## The picture of a criterion against the candidates' numbers of components. Only the six families
## that come nearest to winning get a colour and a place in the legend.

function picture = plot_selection (table, criterion)
  found = candidates ("gmmplot", table, criterion);
  [~, order] = sortrows ([! found.chosen; found.value]');
  order = order(! isnan (found.value(order)));
  [~, firsts] = unique (found.family(order), "first");
  families = found.family(order(sort (firsts)));
  ks = unique (found.k(isfinite (found.k)));

  ## The worst candidates would squeeze those that matter into a strip. So among several k, the axis
  ## holds only the chosen family and the best candidate of each k.
  kept = [found.value(strcmp (found.family, families{1}) | numel (ks) <= 2), ...
          arrayfun(@(k) min (found.value(found.k == k)), ks)];
  shown = [min(kept), max(kept)] + [-1, 1] * max (0.06 * (max (kept) - min (kept)), 1);

  named = min (numel (families), 6);
  layers = [];
  for i = [named+1:numel(families), 1:named]
    points = sortrows ([found.k; found.value](:, strcmp (found.family, families{i}))');
    style = {"tint", 0.75, "marker", "."};
    if (i <= named)
      label = [families{i}, merge(any (points(:, 2) < shown(2)), "", ", off the scale")];
      style = {"colour", i, "size", 1.6, "marker", "o^sdv>"(i), "label", label};
    endif
    layers = [layers, plot_layer("line", points(:, 1), points(:, 2), style{:})];
  endfor
  if (numel (families) > named)
    layers(end+1) = plot_layer ("line", [], [], "tint", 0.75, "label", "Others");
  endif
  collapsed = found.collapsed & ! found.passed_over & ismember (found.family, families(1:named));
  for mark = {found.chosen, "o", "Chosen"; found.passed_over, "x", "Passed over"
              collapsed, "s", "Collapsed"}'
    if (any (mark{1}))
      layers(end+1) = plot_layer ("points", found.k(mark{1}), found.value(mark{1}), "size", 2.2,
                                  "marker", mark{2}, "label", mark{3});
    endif
  endfor
  picture = plot_single (layers, "Components", [found.criterion, " (smaller is better)"]);
  [picture.panels.xmin, picture.panels.xmax] = deal (ks(1) - 0.4, ks(end) + 0.4);
  [picture.panels.ymin, picture.panels.ymax] = deal (shown(1), shown(2));
  picture.ticks = ks(1:ceil (end / 12):end);
  picture.subtitle = found.why;
  if (isempty (found.why) && any (isnan (found.value)))
    picture.subtitle = sprintf ("Skipped: %d of %d candidates", nnz (isnan (found.value)),
                                numel (found.value));
  endif
endfunction
