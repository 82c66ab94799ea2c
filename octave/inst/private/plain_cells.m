## Cells of numbers and strings as a column of numbers or, if any holds text, of strings. Empty
## cells are missing, and so is the word ABSENT. Other contents give an empty struct for each cell.

function column = plain_cells (cells, absent)
  column = cells(:);
  missing = cellfun ("isempty", column) | strcmp (column, absent);
  single_row = cellfun ("numel", column) == cellfun ("size", column, 2);
  text = cellfun ("isclass", column, "char") & single_row & ! missing;
  number = ((cellfun ("isnumeric", column) | cellfun ("islogical", column))
            & cellfun ("isreal", column) & cellfun ("numel", column) == 1);
  if (! all (missing | text | number))
    column = repmat (struct (), size (column));
    return;
  endif
  values = NaN (size (column));
  if (all (cellfun ("isclass", column(number), "double")))
    values(number) = [column{number}];
  else
    values(number) = cellfun (@double, column(number));
  endif
  if (any (text))
    column(! text) = number_words (values(! text));
  else
    column = values;
  endif
endfunction
