## The parameters of a gmdistribution, as a struct.

function model = __gmm_struct__ (object)
  model.mu = object.mu;
  model.Sigma = object.Sigma;
  model.ComponentProportion = object.ComponentProportion;
  model.CovarianceType = object.CovarianceType;
  model.SharedCovariance = object.SharedCovariance;
endfunction
