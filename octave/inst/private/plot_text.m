## A user's TEXT, or a cell array of such, made safe to show with the interpreter "none".
##
## The gnuplot toolkit pastes text between double quotes as it is. There a quote would end it, and
## backquotes would run a command, so such characters go as gnuplot's octal escapes. After a 0 it
## reads three more digits, so all four are written.

function text = plot_text (text)
  if (iscell (text))
    text = cellfun (@plot_text, text, "UniformOutput", false);
  elseif (uses_gnuplot ())
    for special = ['\"`@', char(1:31)]
      text = strrep (text, special, sprintf ('\\%04o', double (special)));
    endfor
  endif
endfunction
