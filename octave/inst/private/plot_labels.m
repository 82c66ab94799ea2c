## Frames a panel and labels its axes.

function plot_labels (panel, across, up)
  set (panel, "box", "on", "layer", "top");
  xlabel (panel, plot_text (across), "interpreter", "none");
  ylabel (panel, plot_text (up), "interpreter", "none");
endfunction
