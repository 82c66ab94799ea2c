## Whether VALUE is one string, which may be empty.

function yes = is_word (value)
  yes = ischar (value) && (isrow (value) || isempty (value)) && ! any (value(:) == "\0");
endfunction
