## Prints what gmmfit's option "Display" asks for, of a fit or of a cell array of them.

function result = __gmm_display__ (result, level)
  if (iscell (result))
    for i = 1:numel (result)
      __gmm_display__ (result{i}, level);
    endfor
    return;
  endif
  if (any (strcmpi (level, "iter")))
    printf ("iteration %d, log-likelihood %.10g\n", [0:result.NumIterations; result.Trace]);
  endif
  if (any (strcmpi (level, "iter") | strcmpi (level, "final")))
    printf ("%d iterations, log-likelihood %.10g\n", result.NumIterations, result.Trace(end));
  endif
endfunction
