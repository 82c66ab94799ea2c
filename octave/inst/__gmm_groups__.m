## Numbers each row's group, in the sorted order of the labels. A missing label gets NaN.

function [membership, names, groups] = __gmm_groups__ (option, ~, varargin)
  labels = cellfun (@(part) plain_labels (part, option), varargin, "UniformOutput", false);
  labels = vertcat (labels{:});
  if (iscell (labels))
    present = ! cellfun ("isempty", labels);
  else
    present = ! isnan (labels);
  endif
  membership = NaN (size (labels));
  [groups, ~, membership(present)] = unique (labels(present));
  names = groups = groups(:);
  if (! iscell (groups))
    names = arrayfun (@(label) num2str (label, 15), groups, "UniformOutput", false);
  endif
endfunction

function labels = plain_labels (labels, option)
  if ((ischar (labels) && ismatrix (labels)) || any (isa (labels, {"categorical", "string"})))
    if (ischar (labels) && isrow (labels))
      labels = labels(:);
    endif
    labels = cellstr (labels);
  elseif (iscell (labels) && all (cellfun (@is_number, labels(:))))
    labels = cellfun (@double, labels);
  endif
  are_words = iscellstr (labels) && all (cellfun (@is_word, labels(:)));
  if (! (are_words || is_real_array (labels)) || ! (isvector (labels) || isempty (labels)))
    error ("gmmkl:argument", "\"%s\" must be a number or a string for each row, not %s", option,
           describe (labels));
  endif
  labels = labels(:);
endfunction

function yes = is_number (label)
  yes = is_real_array (label) && isscalar (label);
endfunction
