## Gives a panel a legend of HANDLES.

function plot_legend (panel, handles, names, location)
  ## The names come last, as legend would take some of them for commands, and all of them for TeX.
  key = legend (panel, handles, repmat ({"-"}, size (names)), "location", location);
  set (key, "interpreter", "none", "box", "off");
  set (key, "string", plot_text (names));
endfunction
