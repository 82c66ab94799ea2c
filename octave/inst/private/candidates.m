## A fit's table of candidates as a struct of rows, with each one's FAMILY label and VALUE of the
## criterion, and WHY the one with the least value is not the chosen one.

function found = candidates (caller, table, criterion)
  if (! is_word (criterion) || ! any (strcmpi (criterion, {"BIC", "AIC", "ICL"})))
    error ("gmmkl:argument", "%s: \"Criterion\" must be \"BIC\", \"AIC\" or \"ICL\"", caller);
  endif
  number = @(value) is_real_array (value) && isscalar (value);
  numbers = @(name) cellfun (@double, column (caller, table, name, number));
  words = @(name) column (caller, table, name, @is_word);
  found = struct ("criterion", upper (criterion), "k", numbers ("k"),
                  "value", numbers (upper (criterion)), "chosen", numbers ("chosen") == 1,
                  "collapsed", numbers ("collapsed") == 1, "why", "");
  found.value(! isfinite (found.value + found.k)) = NaN;
  if (nnz (found.chosen) != 1 || isnan (found.value(found.chosen)))
    error ("gmmkl:argument", "%s: the selection table must have one chosen candidate", caller);
  endif
  codes = repmat ({""}, size (found.k));
  if (isfield (table, "code"))
    codes = words ("code");
  endif
  found.family = cellfun (@family_label, codes, words ("covariance"), num2cell (numbers ("shared")),
                          "UniformOutput", false);
  ## Without a note, a lower value is that of another criterion than the one that chose.
  notes = regexprep (words ("note"), "^passed over: ", "");
  [least, best] = min (found.value);
  found.passed_over = round (100 * found.value) < round (100 * found.value(found.chosen)) ...
                      & ! cellfun ("isempty", notes);
  if (found.passed_over(best))
    found.why = sprintf ("k = %d, %s, has the least %s, %.2f, but was passed over: %s.",
                         found.k(best), found.family{best}, found.criterion, least, notes{best});
  endif
endfunction

function values = column (caller, table, name, test)
  if (isempty (table) || ! isfield (table, name) || ! all (cellfun (test, {table.(name)})))
    error ("gmmkl:argument", "%s: the selection table has no usable field \"%s\"", caller, name);
  endif
  values = {table.(name)};
endfunction
