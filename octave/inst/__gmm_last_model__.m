## Keeps the latest good model of a fit in pieces, since an Octave error cannot carry one.

function model = __gmm_last_model__ (newer)
  persistent kept = [];
  mlock ();
  if (nargin > 0)
    kept = newer;
  endif
  model = kept;
endfunction
