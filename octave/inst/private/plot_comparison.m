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
  shown = @(x) sprintf (merge (x >= 9.95 || x < 5e-4, "%.0f", "%#.2g"), x);
  text = sprintf ("KL %s (%s%s to %s)", shown (table.estimate(row)), prefix,
                  shown (table.conf_low(row)), shown (table.conf_high(row)));
endfunction

## A numbered ring for each of five CHANGED components, at its centre in the sample that has more
## of it. Among equal p-values, those come first that add most to the divergence of the shares.
function layers = marks (r, changed, panels)
  layers = [];
  shares = [r.components.share_x(:), r.components.share_y(:)];
  if (isempty (changed) || rows (shares) == 1)
    return;
  endif
  change = diff (shares, 1, 2) .* diff (log (shares), 1, 2);
  [~, order] = sortrows ([r.components.p_adjusted(:), -change](changed, :));
  changed = changed(order(1:min (end, 5)));
  second = shares(:, 2) >= shares(:, 1);
  centres = __gmm_check__ (r.x_fit, "r").mu;
  centres(second, :) = __gmm_check__ (r.y_fit, "r").mu(second, :);
  ring = @(c, varargin) plot_layer ("points", varargin{:}, "colour", 1 + second(c), "size", 2.3,
                                    "marker", "ring");
  for c = sort (changed)'
    label = sprintf ("%d: %s against %s", c, percent (shares(c, 1)), percent (shares(c, 2)));
    layers = [layers, ring(c, [], [], "label", label)];
  endfor
  for at = find ([panels.up] > 0 | isscalar (panels))
    panel = panels(at);
    x = centres(changed, panel.across);
    y = [0.07 * panel.ymax * (1:numel (changed))', centres(changed, :)](:, panel.up + 1);
    ## A ring, about a twentieth of the picture wide, is left out where it would cover another.
    apart = hypot ((x - x') / (panel.xmax - panel.xmin), (y - y') / (panel.ymax - panel.ymin));
    for i = find (! any (tril (apart < 0.03 * (1 + max ([panels.row]) / 2), -1), 2))'
      number = plot_layer ("text", x(i), y(i), "size", 0.8, "panel", at,
                           "label", num2str (changed(i)));
      layers = [layers, ring(changed(i), x(i), y(i), "panel", at), number];
    endfor
  endfor
endfunction
