## The k x d standard deviations of a model's components. Errors are those of the function CALLER.

function sds = component_sds (caller, a, label)
  model = as_caller (caller, "__gmm_check__", a, label);
  [k, d] = size (model.mu);
  variances = reshape (model.Sigma, [], size (model.Sigma, 3));
  if (rows (model.Sigma) > 1)
    variances = variances(1:d+1:end, :);
  endif
  sds = sqrt (variances') .* ones (k, 1);
endfunction
