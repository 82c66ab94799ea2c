## Raises an error unless TEXT holds PART, letter for letter.

function contains (text, part)
  if (isempty (strfind (text, part)))
    error ("expected <%s> in: %s", part, text);
  endif
endfunction
