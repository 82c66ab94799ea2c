## A struct of columns as a struct array, with an element for each row.

function records = plot_rows (table)
  columns = struct2cell (table);
  plain = ! cellfun (@iscell, columns);
  columns(plain) = cellfun (@(column) num2cell (column(:)), columns(plain), "UniformOutput", false);
  records = cell2struct ([columns{:}], fieldnames (table), 2)';
endfunction
