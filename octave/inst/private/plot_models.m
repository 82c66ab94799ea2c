## The core's picture of MODELS, which errors call LABELS. OUTLINE counts from 0 through "model",
## "ellipses" and "contours".

function picture = plot_models (models, labels, outline, options)
  sets = options.Data;
  if (! iscell (sets))
    sets = {sets}(! isempty (sets));
  endif
  drawn = as_caller ("gmmplot", "__gmm_draw__", models, labels, sets, outline, options.Names,
                     options.Variables, options.Mass, options.XLim');
  panels = plot_rows (drawn.panels);
  d = as_caller ("gmmplot", "__gmm_check__", models{1}, labels{1}).NumVariables;
  shown = max ([panels.across, panels.up]);
  if (isempty (options.Variables) && d > shown)
    warning ("gmmkl:plot",
             "gmmplot: only the first %d of %d variables are drawn; choose with \"Variables\"",
             shown, d);
  endif
  x = mat2cell (drawn.points.x, drawn.layers.count);
  y = mat2cell (drawn.points.y, drawn.layers.count);
  markers = {"none"; "."}(1 + strcmp (drawn.layers.kind, "points"));
  layers = plot_rows (rmfield (drawn.layers, "count"));
  [layers.x] = x{:};
  [layers.y] = y{:};
  [layers.marker] = markers{:};
  picture = struct ("panels", panels, "layers", layers, "subtitle", "");
endfunction
