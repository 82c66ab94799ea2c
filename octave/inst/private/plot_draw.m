## Draws a picture in the place of the current axes, or of the "Parent", and returns its axes.

function panels = plot_draw (picture, options)
  if (! isempty (options.Parent))
    set (0, "currentfigure", ancestor (options.Parent, "figure"));
    set (gcf (), "currentaxes", options.Parent);
  endif
  picture = plot_style (picture, options);
  layers = picture.layers;
  picture.key = layers([layers.panel] == 0 & ! strcmp (options.Legend, "off"));
  if (picture.own_axes)
    panels = draw_grid (picture, options);
  elseif (isscalar (picture.panels))
    panels = draw_single (picture, options);
  else
    panels = draw_pairs (picture, options);
  endif
endfunction

function panel = draw_single (picture, options)
  panel = newplot ();
  frame = picture.panels;
  earlier = flipud (get (panel, "children"));
  limits = [frame.xmin, frame.xmax; frame.ymin, frame.ymax];
  given = ! [isempty(options.XLim); isempty(options.YLim)];
  if (! isempty (earlier))
    held = [xlim(panel); ylim(panel)];
    limits(! given, :) = [min(limits(:, 1), held(:, 1)), max(limits(:, 2), held(:, 2))](! given, :);
  endif
  draw_layers (panel, picture.layers, 1, frame);
  set (panel, "box", "on", "layer", "top");
  named_ticks = any (isnan (str2double (picture.ticks.label)));
  if (! isempty (picture.ticks.at))
    set (panel, "xtick", picture.ticks.at, "xticklabel", picture.ticks.label);
  endif
  if (named_ticks)
    slant = make_room_for_names (panel, picture.ticks.label);
  endif
  label (panel, "xlabel", frame.xlab, options.XLabel);
  label (panel, "ylabel", frame.ylab, options.YLabel);
  lines = heading (options.Title, picture.subtitle, inches (panel, "position")(1));
  ## gnuplot takes a title's lines only as one string.
  label (panel, "title", strjoin (lines, "\n"), options.Title,
         "fontsize", get (panel, "fontsize"),
         "fontweight", merge (isempty (options.Title), "normal", "bold"));
  named = earlier(arrayfun (@(h) isprop (h, "displayname") && ! isempty (get (h, "displayname")),
                            earlier));
  corners = line (panel, [NaN, NaN], [NaN, NaN], "linestyle", "none");  # before the legend is made
  if (! isempty (picture.key))
    handles = [named; arrayfun(@(entry) draw_entry (panel, entry), picture.key(:))];
    names = [cellstr(get (named, "displayname"))(1:numel (named)); plot_text({picture.key.label}')];
    limits = add_legend (panel, handles, names, limits, given, options.Legend);
  endif
  set (panel, "xlim", limits(1, :), "ylim", limits(2, :));
  if (named_ticks)
    name_ticks (panel, picture.ticks.at, picture.ticks.label, slant);
  endif
  release_on_adding (panel, corners, limits, given);
endfunction

## Names that do not fit side by side are slanted, and the panel gives up height for them.
function style = make_room_for_names (panel, names)
  extent = inches (panel, "position");
  longest = max (cellfun (@numel, names)) * 0.55 * get (panel, "fontsize") / 72;
  style = {"horizontalalignment", "center"};
  if (longest * numel (names) > 0.85 * extent(1))
    style = {"horizontalalignment", "right", "rotation", 40};
    share = min (max (longest * sind (40) - 0.2, 0) / extent(2), 0.4);
    place = get (panel, "position");
    set (panel, "position", place + [0, 1, 0, -1] * share * place(4));
  endif
endfunction

## As texts, since not every toolkit can turn tick labels or leave them uninterpreted.
function name_ticks (panel, places, names, style)
  set (panel, "xticklabel", {});
  below = ylim (panel)(1) - diff (ylim (panel)) * 0.12 / inches (panel, "position")(2);
  for i = 1:numel (names)
    text (panel, places(i), below, plot_text (names{i}), style{:}, "interpreter", "none",
          "clipping", "off");
  endfor
endfunction

## Fixed limits would crop whatever is added later. So they stay only until something is, and two
## unseen corners then keep what is there in view.
function release_on_adding (panel, corners, limits, given)
  set (corners, "xdata", limits(1, :), "ydata", limits(2, :), "tag", "gmmplot corners");
  addlistener (panel, "children", @(~, ~) release (panel, corners, limits, given));
endfunction

function release (panel, corners, limits, given)
  for axis = find (! given' & isgraphics (corners))
    name = ["xy"(axis), "lim"];
    if (isequal (get (panel, name), limits(axis, :)))
      set (panel, [name, "mode"], "auto");
    endif
  endfor
endfunction

function draw_layers (panel, layers, index, frame)
  scales = inches (panel, "position") ./ [frame.xmax - frame.xmin, frame.ymax - frame.ymin];
  for layer = layers([layers.panel] == index)
    if (strcmp (layer.kind, "area"))
      patch (panel, "xdata", layer.x, "ydata", layer.y, layer.properties{:});
    elseif (strcmp (layer.kind, "text"))
      text (panel, layer.x, layer.y, layer.label, layer.properties{:});
    else
      kept = ! isempty (layer.marker) | spaced (layer.x * scales(1), layer.y * scales(2));
      line (panel, layer.x(kept), layer.y(kept), layer.properties{:});
    endif
  endfor
endfunction

## OpenGL draws a line of strokes shorter than a pixel too pale. So this keeps a point every 0.03
## inches, and each at which the line ends, turns back or begins a longer stroke.
function kept = spaced (x, y)
  strokes = hypot (diff (x), diff (y)) / 0.03;
  long = ! (strokes < 1);
  strokes(long) = 1;
  kept = [true; diff(floor (cumsum ([0; strokes]))) > 0] | [long; true];
  kept(2:end-1) |= diff (sign (diff (y))) != 0;
endfunction

## A line of no points, which stands for a layer in a legend.
function handle = draw_entry (panel, entry, x = NaN, y = NaN)
  properties = entry.properties;
  if (strcmp (entry.kind, "area"))
    properties = {"color", properties{2}, "linewidth", 6};
  endif
  handle = line (panel, x, y, properties{:});
  set (handle, "markersize", min (get (handle, "markersize"), 9));
  if (strcmp (entry.marker, "ring"))
    set (handle, "markerfacecolor", "none");  # gnuplot's legend would show only the white face
  endif
endfunction

## Under "hold on", a label that is there already stays, unless another was ASKED for.
function label (panel, name, words, asked, varargin)
  handle = get (panel, name);
  if (! isempty (words) && (! isempty (asked) || isempty (get (handle, "string"))))
    set (handle, "interpreter", "none", "string", plot_text (words), varargin{:});
  endif
endfunction

## The lines of the title and the subtitle, at about 15 letters to an inch.
function lines = heading (main, subtitle, width)
  pattern = sprintf ('\\S.{0,%d}(?=\\s|$)|\\S+', max (floor (15 * width), 20));
  lines = [{main}(! isempty (main)), regexp(subtitle, pattern, "match")];
endfunction

function extent = inches (panel, property)
  pixels = getpixelposition (ancestor (panel, "figure"))(3:4);
  extent = get (panel, property)(3:4) .* pixels / get (0, "screenpixelsperinch");
endfunction

function limits = add_legend (panel, handles, names, limits, given, corner)
  ## In units of the font's size, a letter is about 0.55 wide, and a sample takes 7 letters.
  letters = max (cellfun (@numel, names)) + 7;
  shares = [0.55 * letters, merge(uses_gnuplot (), 2.1, 1.5) * numel(names) + 1] / 72 ...
           ./ inches (panel, "position");
  ## In a small panel the type shrinks, until the legend is a third as wide or as high, and fits.
  points = min ([0.9 * get(panel, "fontsize"), max(1 / 3 / min (shares), 6.5), 0.85 / shares(1)]);
  [corner, limits] = plot_room (panel, points * shares, limits, given, corner);
  ## The names come last, as legend would take some of them for commands, and all of them for TeX.
  key = legend (panel, handles, repmat ({"-"}, size (names)), "location", corner);
  set (key, "interpreter", "none", "box", "off", "fontsize", points);
  set (key, "string", names);
endfunction

## Takes the place of the current axes for COUNT panels. AREA is in shares of the figure, and EXTENT
## in inches.
function [area, extent] = clear_area (count)
  old = newplot ();
  if (! isempty (get (old, "children")))
    error ("gmmkl:argument", ["gmmplot: \"hold on\" keeps one panel, but this picture has %d; ", ...
                              "choose one or two \"Variables\""], count);
  endif
  alone = isscalar (findobj (gcf (), "type", "axes"));
  area = merge (alone, [0, 0, 1, 1], get (old, "outerposition"));
  extent = merge (alone, 1 ./ get (old, "outerposition")(3:4), 1) .* inches (old, "outerposition");
  delete (old);
endfunction

function finish_area (area, panels)
  set (gcf (), "currentaxes", panels(end));
  if (isequal (area, [0, 0, 1, 1]))
    set (gcf (), "nextplot", "replacechildren");  # or the next plot would land in one panel
  endif
endfunction

function panels = draw_grid (picture, options)
  frames = picture.panels;
  [area, extent] = clear_area (numel (frames));
  lines = heading (options.Title, picture.subtitle, extent(1));
  ends = min ([0.25 * ! isempty(picture.key), 0.08 + 0.2 * numel(lines)] / extent(2), 0.25);
  shape = [max([frames.column]), max([frames.row])];
  cell_size = [1, 1 - sum(ends)] ./ shape;
  panels = zeros (size (frames));
  for i = 1:numel (frames)
    corner = [0, ends(1)] + cell_size .* [frames(i).column - 1, shape(2) - frames(i).row];
    place = [area(1:2) + area(3:4) .* corner, area(3:4) .* cell_size];
    panels(i) = draw_own_panel (place, extent .* cell_size, picture, i);
  endfor
  margin = draw_heading (area, extent, lines, ! isempty (options.Title));
  ## The legend is a row at the foot.
  widths = 0.6 + 0.075 * cellfun (@numel, {picture.key.label});
  scale = min (1, extent(1) / sum (widths));
  lefts = extent(1) / 2 + scale * (cumsum (widths) - widths - sum (widths) / 2);
  for i = 1:numel (picture.key)
    draw_key_entry (margin, picture.key(i), lefts(i), 0.14 - extent(2), scale);
  endfor
  finish_area (area, panels);
endfunction

## PLACE holds the panel with its labels, and is EXTENT inches large.
function panel = draw_own_panel (place, extent, picture, index)
  [frame, ticks] = deal (picture.panels(index), picture.ticks);
  across = ticks.panel == index & ticks.axis == 1;
  up = ticks.panel == index & ticks.axis == 2;
  longest = 0.8 / 72 * max ([0; cellfun(@numel, ticks.label(up))]);
  points = min ([8, 0.4 * extent(1) / longest, 72 * (extent(2) - 0.5) / nnz(up)]);
  left = 0.15 + points * longest + 0.5 * ! any (up);
  margins = min ([left, 0.48, 0.15, 0.04] ./ [extent, extent], [0.5, 0.45, 0.1, 0.1]);
  place += [margins(1:2), -margins(1:2) - margins(3:4)] .* place([3, 4, 3, 4]);
  panel = axes ("position", place, "fontsize", 8, "labelfontsizemultiplier", 1, "layer", "top");
  draw_layers (panel, picture.layers, index, frame);
  set (panel, "xlim", [frame.xmin, frame.xmax], "ylim", [frame.ymin, frame.ymax],
       "xtick", merge (any (across), ticks.at(across), inner_ticks (frame.xmin, frame.xmax, 6)),
       "ytick", merge (any (up), [], inner_ticks (frame.ymin, frame.ymax, 4)));
  if (any (across))
    set (panel, "xticklabel", ticks.label(across));
  endif
  beside = frame.xmin - (frame.xmax - frame.xmin) * 0.06 / inches (panel, "position")(1);
  for i = find (up)'
    text (panel, beside, ticks.at(i), plot_text (ticks.label{i}), "horizontalalignment", "right",
          "fontsize", points, "interpreter", "none", "clipping", "off");
  endfor
  label (panel, "xlabel", frame.xlab, []);
  label (panel, "ylabel", frame.ylab, []);
endfunction

function panels = draw_pairs (picture, options)
  frames = picture.panels;
  count = max ([frames.row]);
  [area, extent] = clear_area (numel (frames));
  lines = heading (options.Title, picture.subtitle, extent(1));
  margins = min ([0.65, 0.5, 0.1, 0.1 + 0.2 * numel(lines)] ./ extent([1, 2, 1, 2]), 0.25);
  cell_size = (1 - margins(1:2) - margins(3:4)) / count;
  panels = zeros (size (frames));
  for i = 1:numel (frames)
    frame = frames(i);
    corner = margins(1:2) + cell_size .* [frame.column - 1, count - frame.row];
    place = [area(1:2) + area(3:4) .* corner, 0.94 * area(3:4) .* cell_size];
    panels(i) = draw_cell (place, frame, count, picture.layers, i);
  endfor
  margin = draw_heading (area, extent, lines, ! isempty (options.Title));
  ## The legend is in the empty half, where a panel's own cannot go in every toolkit.
  pitch = min (0.18, 0.45 * extent(2) / numel (picture.key));
  longest = max ([0, cellfun(@numel, {picture.key.label})]);
  left = max (extent(1) - 0.65 - 0.072 * longest, 0.45 * extent(1));
  for i = 1:numel (picture.key)
    y = -0.05 - 0.2 * numel (lines) - pitch * i;
    draw_key_entry (margin, picture.key(i), left, y, pitch / 0.18);
  endfor
  finish_area (area, panels);
endfunction

function panel = draw_cell (place, frame, count, layers, index)
  panel = axes ("position", place, "fontsize", 8, "box", "on", "layer", "top");
  draw_layers (panel, layers, index, frame);
  set (panel, "xlim", [frame.xmin, frame.xmax], "ylim", [frame.ymin, frame.ymax], "xtick", [],
       "ytick", []);
  if (frame.row == count)
    set (panel, "xtick", inner_ticks (frame.xmin, frame.xmax, 4));
    label (panel, "xlabel", frame.xlab, []);
  endif
  if (frame.column == 1)
    set (panel, "ytick", merge (frame.up > 0, inner_ticks (frame.ymin, frame.ymax, 4), []));
    label (panel, "ylabel", frame.ylab, []);
  endif
endfunction

## Up to MOST round numbers, none so near an end that it would meet the next panel's.
function ticks = inner_ticks (low, high, most)
  inner = [low, high] + [1, -1] * 0.035 * (high - low);
  for step = 10 ^ floor (log10 (diff (inner) / 5)) * [1, 2, 5, 10, 20]
    ticks = step * [ceil(inner(1) / step):floor(inner(2) / step)] + 0;  # + 0 turns -0 into 0
    if (numel (ticks) <= most)
      return;
    endif
  endfor
endfunction

## The titles, in unseen axes that measure inches from the top left.
function margin = draw_heading (area, extent, lines, titled)
  margin = axes ("position", area, "xlim", [0, extent(1)], "ylim", [-extent(2), 0],
                 "visible", "off", "hittest", "off");
  for i = 1:numel (lines)
    text (margin, extent(1) / 2, 0.05 - 0.2 * i, plot_text (lines{i}), "interpreter", "none",
          "horizontalalignment", "center",
          "fontweight", merge (titled && i == 1, "bold", "normal"));
  endfor
endfunction

function draw_key_entry (margin, entry, left, y, scale)
  x = left + scale * merge (strcmp (entry.kind, "points"), 0.25, [0.05, 0.35]);
  draw_entry (margin, entry, x, y + 0 * x);
  text (margin, left + 0.42 * scale, y, plot_text (entry.label), "interpreter", "none",
        "fontsize", 9 * scale);
endfunction
