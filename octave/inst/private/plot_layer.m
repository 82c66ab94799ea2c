## A layer of a picture, with the fields of the core's (see gmmkl/picture.h) and a marker. Further
## name-value pairs set them. A label puts the layer in the legend, unless it is a text.

function layer = plot_layer (kind, x, y, varargin)
  layer = struct ("kind", kind, "x", x(:), "y", y(:), "panel", 1, "colour", 0, "tint", 0, "dash", 1,
                  "size", 1, "label", "", "marker", merge (strcmp (kind, "points"), ".", "none"));
  for i = 1:2:numel (varargin)
    layer.(varargin{i}) = varargin{i+1};
  endfor
endfunction
