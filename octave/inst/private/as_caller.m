## Calls a MEX file on behalf of the function CALLER, whose name its errors then carry.

function result = as_caller (caller, name, varargin)
  try
    result = feval (name, varargin{:});
  catch failure;
    if (! strncmp (failure.identifier, "gmmkl:", 6))
      rethrow (failure);
    endif
    error (failure.identifier, "%s%s", caller, failure.message(numel (name) + 1:end));
  end_try_catch
endfunction
