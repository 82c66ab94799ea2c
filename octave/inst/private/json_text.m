## VALUE as JSON. jsonencode loses digits, so it writes the strings only.
##
## A struct is an object, and a cell an array of its elements. Numbers and logical values are nested
## DEPTH arrays deep, the last dimension outermost, so that an array stays one at length 1.

function text = json_text (value, depth = 0)
  if (ischar (value))
    text = jsonencode (value);
  elseif (iscell (value))
    text = ["[", strjoin(cellfun (@json_text, value(:)', "UniformOutput", false), ", "), "]"];
  elseif (isstruct (value))
    members = cellfun (@(key) [jsonencode(key), ": ", json_text(value.(key))], fieldnames (value)',
                       "UniformOutput", false);
    text = ["{", strjoin(members, ", "), "}"];
  elseif (isempty (value))
    text = merge (depth > 0, "[]", "null");
  else
    text = number_text (value, depth);
  endif
endfunction

function text = number_text (value, depth)
  template = "%.17g";
  for dimension = 1:depth
    template = ["[", repmat([template, ", "], 1, size (value, dimension) - 1), template, "]"];
  endfor
  if (islogical (value))
    text = strrep (strrep (sprintf (template, value), "1", "true"), "0", "false");
  else
    value(! isfinite (value)) = NaN;
    text = strrep (sprintf (template, value), "NaN", "null");
  endif
endfunction
