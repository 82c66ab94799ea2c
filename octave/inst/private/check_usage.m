## Raises the same error as the MEX files do for a wrong number of arguments.

function check_usage (name, count, least, most, usage)
  if (count < least || count > most)
    error ("gmmkl:argument", "%s: too %s arguments; call %s", name,
           merge (count < least, "few", "many"), usage);
  endif
endfunction
