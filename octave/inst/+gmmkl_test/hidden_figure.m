## An invisible current figure, which is closed when GUARD is cleared.

function guard = hidden_figure ()
  warning ("off", "Octave:gnuplot-graphics", "local");
  if (! any (strcmp (loaded_graphics_toolkits (), "gnuplot")))
    graphics_toolkit ("gnuplot");
  endif
  window = figure ("visible", "off", "__graphics_toolkit__", "gnuplot");
  guard = onCleanup (@() close (window));
endfunction
