## Draws a criterion of a fit's candidates against their number of components.

function panel = plot_selection (table, criterion)
  if (! is_word (criterion) || ! any (strcmpi (criterion, {"BIC", "AIC", "ICL"})))
    error ("gmmkl:argument", "gmmplot: \"Criterion\" must be \"BIC\", \"AIC\" or \"ICL\"");
  endif
  criterion = upper (criterion);
  numbers = cellfun (@(name) column (table, name), {"k", criterion, "shared", "chosen"},
                     "UniformOutput", false);
  [k, score, shared, chosen] = numbers{:};
  if (! isfield (table, "covariance") || ! all (cellfun (@is_word, {table.covariance})))
    refuse ("covariance");
  endif
  [names, ~, family] = unique (strcat ({table.covariance}, {"", ", shared"}(1 + (shared == 1))));

  panel = newplot ();
  for i = 1:numel (names)
    points = sortrows ([k; score](:, family == i)');
    handles(i) = line (panel, points(:, 1), points(:, 2), "color", plot_colour (i),
                       "marker", "os^dv>"(mod (i - 1, 6) + 1), "linewidth", 1.5);
  endfor
  handles(end+1) = line (panel, [k(chosen == 1), NaN], [score(chosen == 1), NaN], "color", "k",
                         "marker", "o", "markersize", 14, "linestyle", "none");
  ticks = unique (k);
  set (panel, "xlim", [min(k), max(k)] + [-0.5, 0.5], "xtick", ticks(1:ceil (end / 12):end));
  plot_labels (panel, "number of components", [criterion, " (smaller is better)"]);
  plot_legend (panel, handles, [names, {"chosen"}], "northeastoutside");
endfunction

function values = column (table, name)
  if (isempty (table) || ! isfield (table, name)
      || ! all (cellfun (@(value) is_real_array (value) && isscalar (value), {table.(name)})))
    refuse (name);
  endif
  values = cellfun (@double, {table.(name)});
endfunction

function refuse (name)
  error ("gmmkl:argument", "gmmplot: the selection table has no usable field \"%s\"", name);
endfunction
