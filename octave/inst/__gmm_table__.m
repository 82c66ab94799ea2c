## The COLUMNS of a table, each as numbers or as strings, and their NAMES. If it is no table, FAULT
## says what it is.

function [columns, names, fault] = __gmm_table__ (table)
  [columns, names, fault] = deal ({}, {}, "");
  if (isempty (table) || ! ismatrix (table) || (isstruct (table) && numfields (table) == 0))
    fault = describe (table);
  elseif (isstruct (table))
    names = fieldnames (table);
    columns = cellfun (@as_strings, struct2cell (table), "UniformOutput", false);
    odd = find (cellfun (@(column) numel (column) != numel (columns{1}) || nnz (size (column) > 1) > 1,
                         columns), 1);
    if (odd)
      fault = sprintf ("a struct whose field \"%s\" is %s; the fields must be columns of one length",
                       names{odd}, describe (columns{odd}));
    endif
  else
    names = plain_cells (table(1, :), "");
    if (! iscellstr (names) || any (cellfun (@(name) isfloat (name) && any (mod (name(:), 1)), table(1, :))))
      fault = "a cell array without the columns' names in its first row";
      return;
    endif
    names = cellfun (@strtrim, names, "UniformOutput", false);  # which takes any encoding
    columns = arrayfun (@(j) table(2:end, j), 1:numel (names), "UniformOutput", false);
    ## Spreadsheets may end each line with separators.
    while (isempty (names{end}) && all (cellfun ("isempty", columns{end})) && numel (names) > 1)
      [names, columns] = deal (names(1:end-1), columns(1:end-1));
    endwhile
  endif
  for j = find (cellfun (@iscell, columns(:)'))
    columns{j} = plain_cells (columns{j}, "NA");
  endfor
endfunction

function column = as_strings (column)
  if (ischar (column) && ismatrix (column) || any (isa (column, {"categorical", "string"})))
    column = cellstr (column);
  endif
endfunction
