## A share as a percentage, with two digits for a small one.

function text = percent (share)
  text = sprintf (merge (share < 0.0995, "%#.2g%%", "%.0f%%"), 100 * share);
endfunction
