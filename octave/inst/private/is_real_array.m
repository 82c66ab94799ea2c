## Whether VALUE is a full array that converts to real doubles.

function yes = is_real_array (value)
  yes = (isnumeric (value) || islogical (value)) && isreal (value) && ! issparse (value);
endfunction
