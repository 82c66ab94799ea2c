## Rows from round clusters, in a seeded order. CENTRES has a row per cluster, and SDS an entry.

function [X, labels] = clusters (counts, centres, sds, seed = 1)
  noise = gmmrnd (gmm (1, zeros (1, columns (centres) + 1), ones (1, columns (centres) + 1)),
                  sum (counts), "Seed", seed);
  [~, order] = sort (noise(:, end));
  labels = repelem (1:numel (counts), counts)(order)';
  X = centres(labels, :) + sds(:)(labels) .* noise(:, 1:end-1);
endfunction
