## -*- texinfo -*-
## @deftypefn {} {@var{gm} =} gmmdistribution (@var{a})
## A Gaussian mixture as the statistics package's @code{gmdistribution}, which must be loaded.
##
## Its methods @code{cluster}, @code{pdf}, @code{posterior}, @code{mahal} and @code{random} then
## work, and a fit's @code{AIC}, @code{BIC}, @code{Converged}, @code{NegativeLogLikelihood} and
## @code{NumIterations} come along.  The object has no variable names, and no place for a noise
## component, so a model with one is refused.
##
## @example
## @group
## X = [randn(60, 2); 4 + randn(40, 2)];
## if (exist ("gmdistribution"))
##   gm = gmmdistribution (gmmfit (X, 2));
##   cluster (gm, [0, 0; 4, 4])
## endif
## @end group
## @end example
## @seealso{gmmfit, gmmposterior}
## @end deftypefn

function gm = gmmdistribution (a, varargin)
  check_usage ("gmmdistribution", nargin, 1, 1, "gm = gmmdistribution (a)");
  model = as_caller ("gmmdistribution", "__gmm_check__", a, "a");
  if (any (model.Noise))
    error ("gmmkl:model", "gmmdistribution: \"a\" has a noise component, which the object cannot hold");
  elseif (! exist ("gmdistribution"))
    error ("gmmkl:argument", "gmmdistribution: load the statistics package first: pkg load statistics");
  endif
  for name = {"AIC", "BIC", "Converged", "NegativeLogLikelihood", "NumIterations", ...
              "RegularizationValue", "SharedCovariance"}
    if (isfield (a, name{1}) || isobject (a))
      model.(name{1}) = a.(name{1});
    endif
  endfor
  if (isequal (model.SharedCovariance, true) && ! any ((model.Sigma != model.Sigma(:, :, 1))(:)))
    model.Sigma = model.Sigma(:, :, 1);
  endif
  gm = gmdistribution (model.mu, model.Sigma, model.ComponentProportion, model);
endfunction

%!testif ; gmmkl_test.statistics ()
%! rand ("state", 1);
%! X = [rand(60, 2); 2 + rand(40, 2)];
%! for options = {{}, {"CovarianceType", "diagonal"}, {"SharedCovariance", true}}
%!   a = gmmfit (X, 2, options{1}{:});
%!   gm = gmmdistribution (a);
%!   assert ({gm.BIC, gm.Converged, gm.SharedCovariance}, {a.BIC, true, a.SharedCovariance});
%!   assert ([pdf(gm, X), posterior(gm, X)], [gmmpdf(a, X), gmmposterior(a, X)], 1e-10);
%! endfor

%!error <noise> gmmdistribution (gmm (1, 0, 1, "Noise", 0.1, "NoiseBox", [0; 1]))
