## Puts gmmfit's arguments after the data into name-value pairs, in the core's spelling.
## What is malformed passes through, for the core to refuse.

function pairs = __gmm_fit_options__ (varargin)
  if (nargin > 0 && ! ischar (varargin{1}))
    varargin = [{"K"}, varargin];
  endif
  pairs = {};
  for i = 1:2:numel (varargin) - 1
    pairs = [pairs, translate(varargin{i}, varargin{i+1})];
  endfor
  pairs = without_replicates (pairs);
  if (mod (numel (varargin), 2))
    pairs(end+1) = varargin(end);
  endif
endfunction

function pairs = translate (name, value)
  if (ischar (name) && isrow (name))
    switch (lower (name))
      case "options"
        pairs = unpack_options (value);
        return;
      case {"covariancetype", "covartype", "covtype"}
        name = "CovarianceType";
        if (islogical (value) && isscalar (value))
          value = merge (full (value), "diagonal", "full");
        endif
      case "sharedcov"
        name = "SharedCovariance";
      case "regularize"
        name = "RegularizationValue";
      case {"weights", "weight"}
        pairs = unpack_weights (value);
        return;
      case "maxiter"
        if (isnumeric (value) && isequal (value, Inf))
          value = 1e9;  # the most that the core takes
        endif
      case "probabilitytolerance"
        check_tolerance (value);
        pairs = {};
        return;
      case "display"
        if (ischar (value) && strcmpi (value, "notify"))
          value = "off";
        elseif (ischar (value) && strcmpi (value, "final"))
          pairs = {name, value, "Progress", false};
          return;
        endif
      case "start"
        value = with_weights (value);
    endswitch
  endif
  pairs = {name, value};
endfunction

## statset and optimset leave every field that was not set empty. Such a struct often serves several
## functions, so a field that is none of our options is no error.
function pairs = unpack_options (options)
  pairs = {};
  if (isstruct (options) && isscalar (options))
    known = [fieldnames(__gmm_defaults__ ("fit")); {"By"; "VariableNames"}];
    for [value, name] = options
      if (isempty (value))
        continue;
      endif
      own = translate (name, value);
      if (isempty (own) || any (strcmpi (own{1}, known)))
        pairs = [pairs, own];
      else
        warning ("gmmkl:unused", "gmmfit: the field \"%s\" of \"Options\" is not used", name);
      endif
    endfor
  elseif (! isempty (options))
    error ("gmmkl:argument", "gmmfit: \"Options\" must be one struct, not %s", describe (options));
  endif
endfunction

## A second column is the variance of the values that each row stands for. That is what rounding to
## steps of sqrt (12 v) would hide.
function pairs = unpack_weights (weights)
  pairs = {"Weights", weights};
  if (is_real_array (weights) && ismatrix (weights) && columns (weights) == 2 && rows (weights) > 1)
    [counts, variances] = deal (double (weights(:, 1)), double (weights(:, 2)));
    if (! all (variances >= 0 & isfinite (variances)))
      error ("gmmkl:argument",
             "gmmfit: the second column of \"Weights\" must be variances, finite and not negative");
    endif
    pairs = {"Weights", counts};
    least = counts' * variances / sum (counts);
    if (least > 0)
      pairs(3:4) = {"Resolution", sqrt(12 * least)};
    endif
  endif
endfunction

## It lets MATLAB round small posteriors to 0 for speed. Exact ones are within any tolerance.
function check_tolerance (value)
  if (! is_real_array (value) || numel (value) > 1 || any (! (value >= 0 & value <= 1e-6)))
    error ("gmmkl:argument", "gmmfit: \"ProbabilityTolerance\" must be a number from 0 to 1e-6");
  endif
endfunction

## Every replicate from a given start would be the same run.
function pairs = without_replicates (pairs)
  names = pairs(1:2:end);
  names(! cellfun (@is_word, names)) = {""};
  start = find (strcmpi (names, "Start"), 1, "last");
  if (! isempty (start) && ! ischar (pairs{2 * start}) && ! isempty (pairs{2 * start}))
    for at = find (strcmpi (names, "Replicates"))
      count = pairs{2 * at};
      if (is_real_array (count) && isscalar (count) && count >= 1 && count == fix (count))
        pairs{2 * at} = 1;
      endif
    endfor
  endif
endfunction

## A start's weights may be missing, have any sum, or go by MATLAB's older name.
function start = with_weights (start)
  if (! isstruct (start) || ! isscalar (start) || ! isfield (start, "mu") || ! isnumeric (start.mu))
    return;
  endif
  weights = ones (1, rows (start.mu));
  for name = {"PComponents", "ComponentProportion"}
    if (isfield (start, name{1}) && ! isempty (start.(name{1})))
      weights = start.(name{1});
    endif
  endfor
  if (is_real_array (weights) && all (weights(:) >= 0) && abs (sum (weights(:)) - 1) > 1e-12
      && any (weights(:)))
    weights = double (weights) / sum (double (weights(:)));
  endif
  start.ComponentProportion = weights;
endfunction
