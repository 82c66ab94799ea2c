## Asks the core's function NAME for a picture (see gmmkl/picture.h). Its tables become struct
## arrays, and each layer gets its own points.

function picture = plot_picture (name, varargin)
  drawn = as_caller ("gmmplot", name, varargin{:});
  layers = records (drawn.layers);
  [layers.x] = mat2cell (drawn.points.x(:), drawn.layers.count){:};
  [layers.y] = mat2cell (drawn.points.y(:), drawn.layers.count){:};
  picture = struct ("panels", records (drawn.panels), "layers", layers, "ticks", drawn.ticks,
                    "subtitle", drawn.subtitle, "own_axes", drawn.own_axes);
endfunction

function rows = records (table)
  columns = struct2cell (table);
  plain = ! cellfun (@iscell, columns);
  columns(plain) = cellfun (@(column) num2cell (column(:)), columns(plain), "UniformOutput", false);
  rows = cell2struct ([columns{:}], fieldnames (table), 2)';
endfunction
