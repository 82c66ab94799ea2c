## Applies the OPTIONS to a picture: each layer gains the `properties` of its graphics object, and
## the panels get the limits and labels that were asked for.

function picture = plot_style (picture, options)
  own_axes = picture.own_axes;
  count = merge (own_axes, numel (picture.panels), max ([picture.panels.row]));
  for i = 1:numel (picture.layers)
    picture.layers(i).properties = look (picture.layers(i), options, merge (count > 1, 0.72, 1));
  endfor
  if (ischar (options.Subtitle))
    picture.subtitle = options.Subtitle;
  endif
  [across, up, xlab, ylab] = deal (each (options, "XLim", count), each (options, "YLim", count),
                                   each (options, "XLabel", count),
                                   each (options, "YLabel", count));
  for i = 1:numel (picture.panels)
    panel = picture.panels(i);
    [row, column] = deal (merge (own_axes, i, panel.row), merge (own_axes, i, panel.column));
    if (! isempty (across))
      [panel.xmin, panel.xmax] = num2cell (across{column}){:};
    endif
    if (! isempty (up) && (count == 1 || own_axes || panel.up > 0))
      [panel.ymin, panel.ymax] = num2cell (up{row}){:};
    endif
    if (! isempty (xlab))
      panel.xlab = xlab{column};
      panel.ylab = merge (row > 1 && ! own_axes, xlab{row}, panel.ylab);
    endif
    if (! isempty (ylab))
      panel.ylab = ylab{row};
    endif
    picture.panels(i) = panel;
  endfor
endfunction

function values = each (options, name, count)
  values = options.(name);
  if (ischar (values))
    values = {values};
  elseif (isnumeric (values))
    values = num2cell (double (values), 2)(1:rows (values));
  endif
  if (isscalar (values))
    values = repmat (values, count, 1);
  elseif (! any (numel (values) == [0, count]))
    error ("gmmkl:argument", "gmmplot: \"%s\" must be one setting%s, not %d", name,
           merge (count > 1, sprintf (", or %d", count), ""), numel (values));
  endif
endfunction

## SCALE is below 1 in small panels.
function properties = look (layer, options, scale)
  ## Six of Okabe and Ito's colours and three of Paul Tol's, all made to survive colour blindness.
  palette = [0, 114, 178; 213, 94, 0; 0, 158, 115; 204, 121, 167; 230, 159, 0; 86, 180, 233
             136, 34, 85; 153, 153, 51; 51, 34, 136] / 255;
  if (! isempty (options.Colors))
    palette = plot_colours (options.Colors);
  endif
  colour = own (num2cell (palette, 2), layer, 0);
  colour = double (colour + layer.tint * (1 - colour)) .* [1, 1, 1];
  ## gnuplot prints lines a third as wide as the other toolkits, and dashes too long to follow.
  widths = [options.LineWidth, 1](1) * sqrt (scale) * merge (uses_gnuplot (), 2, 0.7);
  dashes = {"-", "--", ":"}(merge (uses_gnuplot (), [1, 1, 1], 1:3));
  sizes = [options.MarkerSize, 1](1) * scale * 6;
  marker = struct ("none", "none", "dot", ".", "circle", "o", "cross", "x", "square", "s", "ring",
                   "ring", "series", "o^sdv><ph"(mod (layer.colour - 1, 9) + 1)) ...
           .(merge (isempty (layer.marker), "none", layer.marker));
  if (! any (strcmp (marker, {"none", "ring"})))
    marker = own (options.Markers, layer, marker);
  endif
  switch (layer.kind)
    case "area"
      properties = {"facecolor", colour, "edgecolor", "none"};
    case "text"
      properties = {"color", colour, "fontweight", "bold", "horizontalalignment", "center", ...
                    "fontsize", 10 * scale * layer.size, "interpreter", "none", "clipping", "on"};
    case "line"
      dash = own (options.LineStyles, layer, dashes{layer.dash});
      properties = {"color", colour, "linestyle", dash, "linewidth", widths * layer.size, ...
                    "marker", marker, "markersize", 0.8 * sizes, "markerfacecolor", colour};
    otherwise
      dot = merge (uses_gnuplot (), 1.7, 2.4) / scale;  # "." is drawn smaller than the others
      face = merge (strcmp (marker, "ring"), [1, 1, 1],
                    merge (strcmp (layer.marker, "series"), colour, "none"));
      properties = {"color", colour, "linestyle", "none", "linewidth", 1.5 * widths, ...
                    "marker", strrep(marker, "ring", "o"), ...
                    "markersize", sizes * layer.size * merge(strcmp (marker, "."), dot, 1), ...
                    "markerfacecolor", face};
  endswitch
endfunction

## The one of VALUES that belongs to the layer's colour.
function value = own (values, layer, otherwise_value)
  value = otherwise_value;
  if (ischar (values))
    values = {values};
  endif
  if (! isempty (values) && layer.colour > 0)
    value = values{mod(layer.colour - 1, numel (values)) + 1};
  endif
endfunction
