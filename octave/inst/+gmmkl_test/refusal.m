## The message of the error that ACTION raises, which must be one of the package's.

function message = refusal (action)
  try
    action ();
  catch failure;
    if (! strncmp (failure.identifier, "gmmkl:", 6))
      rethrow (failure);
    endif
    message = failure.message;
    return;
  end_try_catch
  error ("expected an error from %s", func2str (action));
endfunction
