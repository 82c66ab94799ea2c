## "VEV", or "VVV (full)" for a family that has a name too. Fits of 0.1.0 have no CODE.

function label = family_label (code, covariance, shared)
  label = [merge(isequal (shared, true), "shared ", ""), covariance];
  if (any (strcmp (code, {"VVV", "EEE", "VVI", "EEI", "VII", "EII", "VVF", "EEF"})))
    label = [code, " (", label, ")"];
  elseif (! isempty (code))
    label = code;
  endif
endfunction
