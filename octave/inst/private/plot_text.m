## A user's TEXT, made safe to show with the interpreter "none".
## gnuplot would run what stands between backquotes as a command, so it gets plain quotes.

function text = plot_text (text)
  if (strcmp (get (gcf (), "__graphics_toolkit__"), "gnuplot"))
    text = strrep (text, "`", "'");
  endif
endfunction
