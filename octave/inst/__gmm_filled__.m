## A copy of TABLE with VALUES in the columns at PLACES. Further sets of columns give a cell array.

function tables = __gmm_filled__ (table, values, places)
  values = reshape (values, rows (values), numel (places), []);
  tables = repmat ({table}, max (1, size (values, 3)), 1);
  for copy = 1:size (values, 3)
    if (iscell (table))
      tables{copy}(2:end, places) = num2cell (values(:, :, copy));
      continue;
    endif
    names = fieldnames (table)(places);
    for j = 1:numel (places)
      tables{copy}.(names{j}) = values(:, j, copy);
    endfor
  endfor
  if (isscalar (tables))
    tables = tables{1};
  endif
endfunction
