## Checks gmmplot's arguments, before anything is drawn. The scene has the models and the data, both
## cut down to the variables on show, the models' names, and the variables' labels.

function scene = plot_scene (a, varargin)
  models = {as_caller("gmmplot", "__gmm_check__", a, "a")};
  if (! isempty (varargin) && isnumeric (varargin{1}))
    varargin = [{"Data"}, varargin];
  elseif (! isempty (varargin) && ! ischar (varargin{1}))
    models{2} = aligned (varargin{1}, models{1});
    varargin(1) = [];
  endif
  options = plot_options (varargin, struct ("Data", [], "Variables", [], "Names", []));
  scene.names = model_names (options.Names, numel (models));
  labels = variable_labels (models);
  shown = shown_variables (models{1}, options.Variables);
  scene.labels = labels(shown);
  scene.models = cellfun (@(model) gmmmarginal (model, shown), models, "UniformOutput", false);
  scene.data = cellfun (@(X) X(:, shown), data_sets (options.Data, numel (labels), numel (models)),
                        "UniformOutput", false);
endfunction

## A comparison makes the core say whether the variables match.
function b = aligned (b, a)
  b = as_caller ("gmmplot", "__gmm_check__", b, "b");
  warning ("off", "gmmkl:collapsed", "local");
  as_caller ("gmmplot", "gmmkl", a, b, "min");
  [found, order] = ismember (a.VariableNames, b.VariableNames);
  if (all (found) && numel (unique (order)) == b.NumVariables)
    b = gmmmarginal (b, order);
  endif
endfunction

function names = model_names (names, count)
  if (isempty (names))
    names = {{"mixture"}, {"a", "b"}}{count};
  elseif (is_word (names))
    names = {names};
  endif
  if (! iscell (names) || numel (names) != count || ! all (cellfun (@is_word, names(:))))
    error ("gmmkl:argument", "gmmplot: \"Names\" must hold a string for each model, not %s",
           describe (names));
  endif
endfunction

function labels = variable_labels (models)
  labels = arrayfun (@(j) sprintf ("variable %d", j), 1:models{1}.NumVariables,
                     "UniformOutput", false);
  for model = fliplr (models)
    named = ! cellfun ("isempty", model{1}.VariableNames);
    labels(named) = model{1}.VariableNames(named);
  endfor
endfunction

function shown = shown_variables (model, variables)
  d = model.NumVariables;
  if (! isempty (variables))
    ## The marginal of a model whose means count its variables tells which were chosen.
    numbered = gmm (1, 1:d, ones (1, d), "VariableNames", model.VariableNames);
    shown = as_caller ("gmmplot", "gmmmarginal", numbered, variables).mu;
    if (numel (shown) > 12)
      error ("gmmkl:argument", "gmmplot: \"Variables\" may name 12 at most, not %d", numel (shown));
    endif
  else
    shown = 1:min (d, 6);
    if (d > 6)
      warning ("gmmkl:plot",
               "gmmplot: only the first 6 of %d variables are drawn; choose with \"Variables\"", d);
    endif
  endif
endfunction

function sets = data_sets (sets, d, count)
  if (isempty (sets))
    sets = {};
  elseif (! iscell (sets))
    sets = {sets};
  elseif (numel (sets) != count)
    error ("gmmkl:argument", "gmmplot: \"Data\" must be one matrix, or one for each model");
  endif
  for i = 1:numel (sets)
    X = sets{i};
    if (is_real_array (X) && d == 1 && isvector (X))
      X = X(:);
    endif
    if (! is_real_array (X) || ! ismatrix (X) || columns (X) != d)
      error ("gmmkl:data", "gmmplot: \"Data\" must have %d column%s of numbers, but is %s", d,
             merge (d > 1, "s", ""), describe (X));
    endif
    sets{i} = double (X);
  endfor
endfunction
