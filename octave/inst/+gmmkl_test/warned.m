## The value of ACTION, and the text of all the warnings that it gave.

function [value, text] = warned (action)
  warning ("off", "quiet", "local");
  text = evalc ("value = action ();");
endfunction
