## Draws the scene of plot_scene, and returns its axes.

function panels = plot_models (scene)
  d = numel (scene.labels);
  scene.limits = limits (scene);
  if (d > 2)
    panels = pairs (scene);
    return;
  endif
  panels = newplot ();
  if (d == 1)
    key = densities (panels, scene, 1);
    plot_labels (panels, scene.labels{1}, "density");
  else
    key = ellipses (panels, scene, [1, 2]);
    plot_labels (panels, scene.labels{:});
  endif
  plot_legend (panels, [key{:, 1}], key(:, 2), "northeastoutside");
endfunction

function panels = pairs (scene)
  d = numel (scene.labels);
  set (clf (), "nextplot", "add");
  panels = [];
  place = @(row, column) [0.11 + 0.87 * [column - 1, d - row] / d, [0.87, 0.87] / d - 0.025];
  for row = 1:d
    for column = 1:row
      panel = axes ("position", place (row, column), "fontsize", 8);
      if (row == column)
        densities (panel, scene, row);
        set (panel, "ytick", []);
      else
        key = ellipses (panel, scene, [column, row]);
      endif
      up = merge (row == 1, "density", scene.labels{row});
      plot_labels (panel, merge (row == d, scene.labels{column}, ""), merge (column == 1, up, ""));
      thin_ticks (panel, "x", row == d);
      thin_ticks (panel, "y", column == 1);
      panels(end+1) = panel;
    endfor
  endfor
  corner_legend (key);
  set (gcf (), "nextplot", "replacechildren");  # or the next plot would land in one panel
endfunction

function thin_ticks (panel, direction, labelled)
  ticks = get (panel, [direction, "tick"]);
  set (panel, [direction, "tick"], ticks(1:max (ceil (numel (ticks) / 4), 1):end));
  if (! labelled)
    set (panel, [direction, "ticklabel"], {});
  endif
endfunction

## In the empty half of the layout, where a panel's own legend cannot go in every toolkit.
function corner_legend (key)
  corner = axes ("position", [0.7, 0.68, 0.28, 0.28], "xlim", [0, 1], "ylim", [-9, 0],
                 "visible", "off");
  for i = 1:rows (key)
    style = {"color", "linestyle", "marker", "markersize"};
    style(2, :) = get (key{i, 1}, style);
    line (corner, [0, 0.08, 0.16], -[i, i, i], style{:}, "linewidth", 2);
    text (corner, 0.2, -i, plot_text (key{i, 2}), "interpreter", "none");
  endfor
endfunction

## A row for each variable, wide enough for the data and for all but the tails of the models.
function range = limits (scene)
  d = numel (scene.labels);
  points = vertcat (zeros (0, d), scene.data{:});
  for model = scene.models
    for c = find (model{1}.ComponentProportion > 0)
      reach = 3 * sqrt (diag (covariance (model{1}, c)))';
      points = [points; model{1}.mu(c, :) + [-1; 1] * reach];
    endfor
  endfor
  points(isinf (points)) = NaN;
  range = [min(points); max(points)]';
  range += [-1, 1] .* max (0.03 * diff (range, 1, 2), 1e-6 * max (abs (range), [], 2));
endfunction

function S = covariance (model, c)
  S = model.Sigma(:, :, c);
  if (isrow (S))
    S = diag (S);
  endif
endfunction

## One model's components have a colour each, while there are enough colours.
function yes = by_component (scene)
  yes = isscalar (scene.models) && scene.models{1}.NumComponents <= 6;
endfunction

function name = component_name (model, c)
  name = sprintf ("component %d (%.3g%%)", c, 100 * model.ComponentProportion(c));
endfunction

function [colour, name] = data_style (scene, i)
  if (isscalar (scene.data))
    [colour, name] = deal ([0.7, 0.7, 0.7], "data");
  else
    [colour, name] = deal (0.55 + 0.45 * plot_colour (i), ["data of ", scene.names{i}]);
  endif
endfunction

## This and ellipses return a row for each entry of the legend: its handle and its name.
function key = densities (panel, scene, j)
  key = cell (0, 2);
  for i = 1:numel (scene.data)
    [colour, name] = data_style (scene, i);
    bars = plot_histogram (panel, scene.data{i}(:, j), scene.limits(j, :), colour,
                           isscalar (scene.data));
    key(end+1, :) = {bars, name};
  endfor
  for i = 1:numel (scene.models)
    key = [key; curves(panel, scene, i, j)];
  endfor
  set (panel, "xlim", scene.limits(j, :));
endfunction

function key = curves (panel, scene, i, j)
  model = gmmmarginal (scene.models{i}, j);
  ## Points around each mean too, or a narrow component would fall between them.
  near = model.mu + sqrt (model.Sigma(:)) * linspace (-4, 4, 41);
  x = unique ([linspace(scene.limits(j, 1), scene.limits(j, 2), 300)'; near(:)]);
  y = gmmpdf (model, x);
  colour = merge (by_component (scene), [0, 0, 0], plot_colour (i));
  curve = line (panel, x, y, "color", colour, "linewidth", 2.5, "linestyle", {"-", "--"}{i});
  key = {curve, scene.names{i}};
  if (by_component (scene) && model.NumComponents > 1)
    shares = gmmposterior (model, x);
    for c = 1:model.NumComponents
      curve = line (panel, x, y .* shares(:, c), "color", plot_colour (c), "linewidth", 1.5);
      key(end+1, :) = {curve, component_name(model, c)};
    endfor
  endif
endfunction

function key = ellipses (panel, scene, pair)
  key = cell (0, 2);
  for i = 1:numel (scene.data)
    [colour, name] = data_style (scene, i);
    X = scene.data{i}(:, pair);
    X = X(round (linspace (1, rows (X), min (rows (X), 5000))), :);
    dots = line (panel, [X(:, 1); NaN], [X(:, 2); NaN], "linestyle", "none", "marker", ".",
                 "color", colour, "markersize", merge (rows (X) > 1000, 3, 6));
    key(end+1, :) = {dots, name};
  endfor
  for i = 1:numel (scene.models)
    model = gmmmarginal (scene.models{i}, pair);
    for c = find (model.ComponentProportion > 0)
      ring = ellipse (panel, model, c, plot_colour (merge (by_component (scene), c, i)), i);
      if (by_component (scene))
        key(end+1, :) = {ring, component_name(model, c)};
      endif
    endfor
    if (! by_component (scene))
      key(end+1, :) = {ring, scene.names{i}};
    endif
  endfor
  set (panel, "xlim", scene.limits(pair(1), :), "ylim", scene.limits(pair(2), :));
endfunction

function ring = ellipse (panel, model, c, colour, style)
  S = covariance (model, c);
  sd = sqrt (diag (S))';
  phase = acos (min (max (S(1, 2) / sd(1) / sd(2), -1), 1));
  angles = linspace (0, 2 * pi, 121)' + [0, phase];
  xy = model.mu(c, :) + sqrt (-2 * log (0.05)) * sd .* cos (angles);
  weight = model.ComponentProportion(c) / max (model.ComponentProportion);
  line (panel, model.mu(c, 1), model.mu(c, 2), "color", colour, "marker", "+x"(style),
        "linestyle", "none");
  ring = line (panel, xy(:, 1), xy(:, 2), "color", colour, "linestyle", {"-", "--"}{style},
               "linewidth", 1 + 2.5 * weight);
endfunction
