## The result of gmmcompare as text.

function text = __gmm_report__ (r)
  heads = {"", "Estimate", sprintf("%g%% interval", 100 * r.level)};
  measures = {"KL(X || Y)"; "KL(Y || X)"; "Jeffreys"; "Jensen-Shannon"};
  parts = r.components;
  percent = @(shares) formatted ("%.1f%%", 100 * shares);
  shares = [formatted("%d", parts.component), percent(parts.share_x), percent(parts.share_y)];
  text = [sprintf("Comparison of two samples: X (n = %.0f) and Y (n = %.0f)\n\n", r.n), ...
          aligned([heads; measures, intervals(r.estimates)]), ...
          "\nDivergences are in nats; Jensen-Shannon is at most 0.693.\n", ...
          unbounded(isinf (r.estimates.conf_high(1:2))), ...
          sprintf("Test of no difference: p = %.2g (%d permutations).\n", r.p, r.permutations), ...
          differing("Variables that differ, with the KL(X || Y) of each alone", ...
                    [heads; r.variables.variable, intervals(r.variables)], ...
                    r.variables.p_adjusted, r.variables.estimate, r.level), ...
          differing("Components that differ in share, mean or covariance", ...
                    [{"", "Share of X", "Share of Y"}; shares], ...
                    parts.p_adjusted, abs (parts.log_ratio), r.level)];
endfunction

function cells = formatted (format, varargin)
  cells = arrayfun (@(varargin) sprintf (format, varargin{:}), varargin{:}, "UniformOutput", false);
endfunction

## One number of decimals for each row, set by the largest of its figures.
function cells = intervals (table)
  high = table.conf_high;
  largest = max (max (table.estimate, merge (isinf (high), 0, high)), 1e-12);
  places = max (0, 2 - floor (log10 (largest)));
  cells = [formatted("%.*f", places, table.estimate), ...
           formatted("%.*f to %.*f", places, table.conf_low, places, high)];
endfunction

## The first column to the left, and the others to the right. Widths count characters, not bytes.
function text = aligned (cells)
  lengths = cellfun (@(entry) nnz (entry < 128 | entry >= 192), cells);
  padding = arrayfun (@blanks, max (lengths, [], 1) - lengths, "UniformOutput", false);
  lines = strcat (cells(:, 1), padding(:, 1));
  for j = 2:columns (cells)
    lines = strcat (lines, {" "}, padding(:, j), cells(:, j));
  endfor
  text = sprintf ("%s\n", lines{:});
endfunction

function text = unbounded (infinite)
  where = {"X has rows where Y", "Y has rows where X", "Each sample has rows where the other"};
  text = "";
  if (any (infinite))
    text = [where{[1, 2] * infinite}, " has next to none, so the data set no upper limit\n", ...
            "to that KL, and its estimate may be far too low. Report Jensen-Shannon.\n"];
  endif
endfunction

## The ten rows of largest SIZES among those that differ. CELLS begins with the heads.
function text = differing (title, cells, p, sizes, level)
  [~, order] = sort (-sizes);
  order = order(p(order) <= 1 - level + 1e-12);
  text = sprintf ("\n%s: %d of %d\n", title, numel (order), numel (p));
  if (! isempty (order))
    cells(:, end + 1) = [{"Adjusted p"}; formatted("%.2g", p)];
    text = [text, aligned(cells([1; 1 + order(1:min (end, 10))], :))];
  endif
  if (numel (order) > 10)
    text = [text, "The result's tables hold the rest.\n"];
  endif
endfunction
