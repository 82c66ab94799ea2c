## Keeps the latest good model of a fit in pieces, since an Octave error cannot carry one.

function model = __gmm_last_model__ (newer)
  persistent kept = [];
  mlock ();
  if (nargin > 0)
    ## Octave 10 only lends the numbers that a MEX file passes, and arithmetic copies them.
    kept = structfun (@copy, newer, "UniformOutput", false);
  endif
  model = kept;
endfunction

function value = copy (value)
  if (isfloat (value))
    value = value * 1;
  endif
endfunction
