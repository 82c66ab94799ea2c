## Whether the current figure is drawn by gnuplot.

function yes = uses_gnuplot ()
  yes = strcmp (get (gcf (), "__graphics_toolkit__"), "gnuplot");
endfunction
