## Numbers each row's group, in the sorted order of the labels. A missing label gets NaN. The
## further arguments are the same columns of labels from each of several SAMPLES, and are crossed.

function [membership, names, groups] = __gmm_groups__ (option, samples, varargin)
  parts = cellfun (@(part) plain_labels (part, option), varargin, "UniformOutput", false);
  parts = reshape (parts, [], samples);
  [membership, names, groups] = number_labels (parts(1, :));
  for i = 2:rows (parts)
    [next, next_names] = number_labels (parts(i, :));
    [membership, ~, pairs] = number_labels ({membership + numel(names) * (next - 1)});
    [first, second] = ind2sub ([numel(names), numel(next_names)], pairs);
    names = groups = strcat (names(first), ".", next_names(second));
  endfor
endfunction

function [membership, names, groups] = number_labels (parts)
  words = cellfun (@iscell, parts);
  if (any (words))
    parts(! words) = cellfun (@number_words, parts(! words), "UniformOutput", false);
  endif
  labels = vertcat (parts{:});
  membership = NaN (size (labels));
  if (any (words))
    [distinct, ~, at] = unique (labels);
    labels = cellfun (@strtrim, distinct, "UniformOutput", false)(at(:));
    present = ! cellfun ("isempty", labels);
  else
    present = ! isnan (labels);
  endif
  [groups, ~, membership(present)] = unique (labels(present));
  names = groups = groups(:);
  if (! iscell (groups))
    names = number_words (groups);
  endif
endfunction

function labels = plain_labels (given, option)
  labels = given;
  if ((ischar (labels) && ismatrix (labels)) || any (isa (labels, {"categorical", "string"})))
    if (ischar (labels) && isrow (labels))
      labels = labels(:);
    endif
    labels = cellstr (labels);
  elseif (iscell (labels) && isvector (labels))
    labels = plain_cells (labels, "");
  endif
  if (! (iscellstr (labels) || is_real_array (labels)) || ! (isvector (labels) || isempty (labels)))
    error ("gmmkl:argument", "\"%s\" must be a number or a string for each row, not %s", option,
           describe (given));
  endif
  labels = labels(:);
endfunction
