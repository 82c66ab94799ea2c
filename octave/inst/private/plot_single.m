## A picture of one panel that holds all of its LAYERS.

function picture = plot_single (layers, across, up)
  panel = struct ("row", 1, "column", 1, "up", 0, "xlab", across, "ylab", up);
  for axis = "xy"
    values = vertcat (layers.(axis));
    ends = [min(values(isfinite (values))), max(values(isfinite (values)))];
    margin = merge (diff (ends) > 0, 0.06 * diff (ends), 1e-3 * max (abs ([ends, 1])));
    panel.([axis, "min"]) = ends(1) - margin;
    panel.([axis, "max"]) = ends(2) + margin;
  endfor
  picture = struct ("panels", panel, "layers", layers, "subtitle", "");
endfunction
