## A column with a string for each number, which tells it from any other. NaN gives an empty one.

function words = number_words (values)
  words = repmat ({""}, numel (values), 1);
  open = ! isnan (values(:));
  for format = {"%.15g\n", "%.17g\n", "%d\n"}(merge (isinteger (values), 3, 1:2))
    if (any (open))
      words(open) = ostrsplit (sprintf (format{1}, values(open))(1:end-1), "\n");
      open &= str2double (words) != values(:);
    endif
  endfor
endfunction
