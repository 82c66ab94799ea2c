## The picture of gmmcompare's result R: both samples' contours, with what differs marked.

function picture = plot_comparison (r, options)
  check (r);
  if (isempty (options.Variables))
    [~, order] = sort (-r.variables.estimate);
    options.Variables = sort (order(1:min (end, 4)));
  endif
  if (isempty (options.Names))
    options.Names = {"X", "Y"};
  endif
  options.Data = {r.x_points, r.y_points};
  picture = plot_models ({r.x_fit, r.y_fit}, {"x_fit", "y_fit"}, 2, options);
  differs = @(p) p(:) <= 1 - r.level + 1e-12;
  starred = [false; differs(r.variables.p_adjusted) & numel(r.variables.p_adjusted) > 1];
  panels = picture.panels;
  for i = 1:numel (panels)
    panels(i).xlab = [panels(i).xlab, merge(starred(panels(i).across + 1), "*", "")];
    panels(i).ylab = [panels(i).ylab, merge(starred(panels(i).up + 1), "*", "")];
    if (numel (panels) > 1 && panels(i).up == 0)
      panels(i).note = interval_text (r.variables, panels(i).across, "");
      panels(i).ymax *= 1.2;
    endif
  endfor
  any_star = any (starred([panels.across, panels.up] + 1));
  picture.subtitle = sprintf ("%s, p = %.2g%s",
                              interval_text (r.estimates, 1, sprintf ("%g%% CI ", 100 * r.level)),
                              r.p, merge (any_star, "; * variable differs", ""));
  picture.panels = panels;
  picture.layers = [picture.layers, marks(r, find (differs (r.components.p_adjusted)), panels)];
endfunction

function check (r)
  sized = @(count) @(value) is_real_array (value) && isfloat (value) && numel (value) == count;
  has = @(table, names, count) isscalar (table) && all (isfield (table, names)) ...
                               && all (cellfun (@(name) sized (count) (table.(name)), names));
  interval = {"estimate", "conf_low", "conf_high"};
  parts = {"components", "variables", "x_fit", "y_fit", "x_points", "y_points"};
  whole = has (r, {"p", "level"}, 1) && all (isfield (r, parts));
  if (whole)
    shape = @(name) size (as_caller ("gmmplot", "__gmm_check__", r.(name), name).mu);
    whole = isequal (shape ("x_fit"), shape ("y_fit")) && has (r.estimates, interval, 4) ...
            && has (r.variables, [interval, {"p_adjusted"}], shape ("x_fit")(2)) ...
            && has (r.components, {"share_x", "share_y", "p_adjusted"}, shape ("x_fit")(1));
  endif
  if (! whole)
    error ("gmmkl:argument", "gmmplot: \"r\" must be the whole result of gmmcompare");
  endif
endfunction

function text = interval_text (table, row, prefix)
  shown = @(x) sprintf (merge (x >= 10, "%.0f", "%.2g"), round (1e4 * x) / 1e4);
  text = sprintf ("KL %s (%s%s to %s)", shown (table.estimate(row)), prefix,
                  shown (table.conf_low(row)), shown (table.conf_high(row)));
endfunction

## A numbered ring at the centre of each of the five CHANGED components that add most to the
## divergence of the shares, in the sample that has more of it.
function layers = marks (r, changed, panels)
  shares = [r.components.share_x(:), r.components.share_y(:)];
  [~, order] = sort (-diff (shares(changed, :), 1, 2) .* diff (log (shares(changed, :)), 1, 2));
  layers = [];
  for c = sort (changed(order(1:min (end, 5))))(:)'
    side = 1 + (shares(c, 2) >= shares(c, 1));
    centre = __gmm_check__ ({r.x_fit, r.y_fit}{side}, "r").mu(c, :);
    ring = {"colour", side, "size", 2.3, "marker", "ring"};
    label = sprintf ("%d: %s against %s", c, percent (shares(c, 1)), percent (shares(c, 2)));
    layers = [layers, plot_layer("points", [], [], ring{:}, "label", label)];
    for i = find ([panels.up] > 0 | isscalar (panels))
      x = centre(panels(i).across);
      y = [0.06 * panels(i).ymax, centre](panels(i).up + 1);
      layers = [layers, plot_layer("points", x, y, ring{:}, "panel", i), ...
                plot_layer("text", x, y, "size", 0.8, "label", num2str (c), "panel", i)];
    endfor
  endfor
endfunction
