## Overrides the fields of OPTIONS with the name-value PAIRS.

function options = plot_options (pairs, options)
  known = fieldnames (options);
  for i = 1:2:numel (pairs)
    name = pairs{i};
    if (! is_word (name))
      error ("gmmkl:argument", "gmmplot: expected an option's name, not %s", describe (name));
    elseif (! any (strcmpi (name, known)))
      error ("gmmkl:argument", "gmmplot: unknown option \"%s\"; the options here are %s", name,
             strjoin (known', ", "));
    elseif (i == numel (pairs))
      error ("gmmkl:argument", "gmmplot: option \"%s\" has no value", name);
    endif
    options.(known{strcmpi(name, known)}) = pairs{i+1};
  endfor
endfunction
