## The share of the labelled rows that the model puts with the majority of their cluster. Two
## clusters that land in one component count once.

function share = agreement (model, X, labels)
  [~, found] = gmmposterior (model, X(1:numel (labels), :));
  counts = accumarray ([labels(:), found], 1);
  share = min (sum (max (counts, [], 2)), sum (max (counts, [], 1))) / numel (labels);
endfunction
