## Whether figures can be drawn without a display.

function yes = can_plot ()
  yes = any (strcmp (available_graphics_toolkits (), "gnuplot"));
endfunction
