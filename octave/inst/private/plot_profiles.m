## The picture of each component's means across the variables, with intervals if there are rows.

function picture = plot_profiles (a, options)
  model = as_caller ("gmmplot", "__gmm_check__", a, "a");
  [k, d] = size (model.mu);
  shown = 1:d;
  if (! isempty (options.Variables))
    ## The marginal of a model whose means count its variables tells which were chosen.
    numbered = gmm (1, 1:d, "SD", ones (1, d), "VariableNames", model.VariableNames);
    shown = as_caller ("gmmplot", "gmmmarginal", numbered, options.Variables).mu;
  endif
  names = component_names (model, options.Names);
  [rescale, up] = scale (model, options.Standardise);
  [low, high, suffix] = intervals (a, options, k, d);
  [mu, low, high] = deal (rescale (model.mu), rescale (low), rescale (high));
  layers = [];
  for c = 1:k
    at = (1:numel (shown)) + (c - (k + 1) / 2) * min (0.06, 0.4 / k);
    curve = plot_layer ("line", at, mu(c, shown), "colour", c, "size", 1.6,
                        "dash", 1 + mod (fix ((c - 1) / 9), 3),
                        "marker", "o^sdv><ph"(mod (c - 1, 9) + 1),
                        "label", merge (k <= 18, names{c}, ""));
    ends = [low(c, shown); high(c, shown); NaN(size (at))]([1, 2, 3, 1, 1, 3, 2, 2, 3], :);
    bars = plot_layer ("line", at + 0.025 * [0; 0; 0; -1; 1; 0; -1; 1; 0], ends, "colour", c,
                       "size", 1.2);
    layers = [layers, curve, bars(! isempty (suffix))];
  endfor
  picture = plot_single (layers, "", [up, suffix]);
  [picture.panels.xmin, picture.panels.xmax] = deal (0.6, numel (shown) + 0.4);
  picture.ticks = 1:numel (shown);
  picture.tick_labels = arrayfun (@num2str, shown, "UniformOutput", false);
  if (! isempty (model.VariableNames))
    picture.tick_labels = model.VariableNames(shown);
  endif
endfunction

function names = component_names (model, names)
  shares = model.ComponentProportion * (1 - sum (model.Noise));
  if (isempty (names))
    names = arrayfun (@(c) sprintf ("%d (%s)", c, percent (shares(c))), 1:numel (shares),
                      "UniformOutput", false);
  elseif (is_word (names))
    names = {names};
  endif
  if (! iscell (names) || numel (names) != numel (shares) || ! all (cellfun (@is_word, names(:))))
    error ("gmmkl:argument", "gmmplot: \"Names\" must be a name for each component, not %s",
           describe (names));
  endif
endfunction

function [rescale, up] = scale (model, standardise)
  if (isempty (standardise) || isequal (standardise, true))
    centre = model.ComponentProportion * model.mu;
    squares = component_sds ("gmmplot", model, "a") .^ 2 + (model.mu - centre) .^ 2;
    rescale = @(values) (values - centre) ./ sqrt (model.ComponentProportion * squares);
    up = "Standardised mean";
  elseif (isequal (standardise, false))
    [rescale, up] = deal (@(values) values, "Mean");
  else
    error ("gmmkl:argument", "gmmplot: \"Standardise\" must be true or false, not %s",
           describe (standardise));
  endif
endfunction

function [low, high, suffix] = intervals (a, options, k, d)
  pairs = {"Level", "Weights", "WeightType", "Fit"};
  pairs(2, :) = cellfun (@(name) options.(name), pairs, "UniformOutput", false);
  pairs = pairs(:, ! cellfun ("isempty", pairs(2, :)));
  [low, high, suffix] = deal (NaN (k, d), NaN (k, d), "");
  if (! isempty (options.Data))
    table = as_caller ("gmmplot", "gmmconfint", a, options.Data, pairs{:});
    means = strcmp (table.parameter, "mean");
    [low, high] = deal (reshape (table.lower(means), d, k)', reshape (table.upper(means), d, k)');
    suffix = sprintf (", with %g%% interval",
                      100 * double (merge (isempty (options.Level), 0.95, options.Level)));
  elseif (! isempty (pairs))
    error ("gmmkl:argument", "gmmplot: \"%s\" has no use without \"Data\"", pairs{1});
  endif
endfunction
