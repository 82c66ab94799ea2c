## The value of ACTION, which must neither warn nor print.

function value = quietly (action)
  [value, text] = gmmkl_test.warned (action);
  if (! isempty (text))
    error ("expected silence, but got: %s", text);
  endif
endfunction
