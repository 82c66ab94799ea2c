## Gives VALUE the class and shape of KIND, one of those of fit_fields. OK is false if it has none.

function [value, ok] = as_kind (value, kind)
  switch (kind)
    case {"a number", "numbers"}
      ok = is_real_array (value) && (isscalar (value) || strcmp (kind, "numbers"));
      if (ok)
        value = double (value(:)');
      endif
    case {"true or false", "logical values"}
      ok = (is_real_array (value) && all (value(:) == 0 | value(:) == 1)
            && (isscalar (value) || strcmp (kind, "logical values")));
      if (ok)
        value = logical (value(:)');
      endif
    case "a string"
      ok = is_word (value);
    case "a table"
      ok = isstruct (value) && all (cellfun (@is_entry, struct2cell (value)(:)));
      if (ok)
        value = value(:);
      endif
  endswitch
endfunction

function yes = is_entry (value)
  yes = is_word (value) || (is_real_array (value) && numel (value) <= 1);
endfunction
