## Loads the statistics package, and says whether it is there.

function yes = statistics ()
  yes = ! isempty (pkg ("list", "statistics"));
  if (yes)
    warning ("off", "Octave:shadowed-function", "local");
    pkg load statistics;
  endif
endfunction
