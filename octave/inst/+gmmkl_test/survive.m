## Fails unless the call returns, or raises one of the package's errors.

function survive (name, args)
  try
    evalc ("feval (name, args{:});");
  catch failure;
    assert (strncmp (failure.identifier, "gmmkl:", 6), "%s raised <%s> %s, given\n%s", name,
            failure.identifier, failure.message, disp (args));
  end_try_catch
endfunction
