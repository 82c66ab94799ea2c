## Reads piece number INDEX as a double matrix, with a table's NAMES. WIDTH is the data's number of
## columns, or 0 while that is unknown. FAULT says why the piece could not be read, or is empty.

function [X, names, label, width, fault] = __gmm_read_piece__ (chunks, index, width)
  [X, label, fault] = read_one (chunks, index);
  names = {};
  if (iscell (X) || isstruct (X))
    [X, names, fault] = table_numbers (X, label);
    width = columns (X);
    return;
  elseif (! isempty (fault) || ! is_real_array (X) || ! ismatrix (X))
    return;
  endif
  if (width == 0)
    width = find_width (chunks, index, size (X));
  endif
  if (isempty (X))
    X = zeros (0, width);
  elseif (isrow (X) && width == 1)
    X = X(:);
  endif
  X = double (X);
endfunction

function [X, label, fault] = read_one (chunks, index)
  key = chunks.keys{index};
  label = sprintf ("piece %d", index);
  if (is_word (key) && ! isempty (key))
    label = key;
  elseif (isstruct (key) && isfield (key, "name") && isscalar (key) && is_word (key.name))
    label = key.name;
  elseif (is_real_array (key) && isscalar (key) && key != index)
    label = sprintf ("piece %d (key %s)", index, num2str (key, 15));
  endif
  X = fault = [];
  try
    X = chunks.read (key);
  catch failure;
    fault = strrep (sprintf ("cannot read \"%s\": %s", label, failure.message), "\0", " ");
  end_try_catch
endfunction

## In a call of its own, whose memory is freed before the next piece.
function [X, names, fault] = table_numbers (table, label)
  X = names = fault = [];
  try
    [X, names] = __gmm_core__ ("__gmm_numbers__", table, label);
  catch failure;
    fault = failure.message(numel ("__gmm_core__: ") + 1:end);
  end_try_catch
endfunction

## A lone row may be one observation or one variable, and an empty piece shows nothing, so the
## pieces that follow decide.
function width = find_width (chunks, index, shape)
  widths = [];
  while (shape(1) < 2 || shape(2) == 0)
    if (prod (shape) > 0)
      widths(end+1) = shape(2);
    endif
    if (index == numel (chunks.keys) || any (diff (widths)))
      width = 1;
      return;
    endif
    index += 1;
    shape = size (read_one (chunks, index));
  endwhile
  width = shape(2);
endfunction
