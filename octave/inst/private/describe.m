## What VALUE is, for a message: "a 2x3 cell array".

function text = describe (value)
  kind = class (value);
  if (issparse (value))
    kind = "sparse";
  elseif (iscomplex (value))
    kind = "complex";
  endif
  text = sprintf ("a %s %s array", sprintf ("x%d", size (value))(2:end), kind);
endfunction
