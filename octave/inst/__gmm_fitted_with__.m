## The options that the fit A remembers, as names and values, followed by those GIVEN.

function pairs = __gmm_fitted_with__ (a, given = {})
  pairs = given;
  if (! (isstruct (a) && iscell (given)))
    return;
  endif
  for name = {"Prior", "RegularizationValue", "Fixed", "WeightType"}
    if (isfield (a, name{1}) && ! isempty (a.(name{1})))
      value = a.(name{1});
      if (is_word (value))
        value = strsplit (value);
      endif
      pairs = [name, {value}, pairs(:).'];
    endif
  endfor
endfunction
