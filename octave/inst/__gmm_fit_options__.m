## Puts gmmfit's arguments after the data into name-value pairs, in the core's spelling.
## What is malformed passes through, for the gateway or the core to refuse.

function pairs = __gmm_fit_options__ (varargin)
  if (nargin > 0 && ! ischar (varargin{1}))
    varargin = [{"K"}, varargin];
  endif
  pairs = {};
  for i = 1:2:numel (varargin) - 1
    pairs = [pairs, translate(varargin{i}, varargin{i+1})];
  endfor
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
        name = "Weights";
        refuse_second_column (value);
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

## statset and optimset leave every field that was not set empty.
function pairs = unpack_options (options)
  pairs = {};
  if (isstruct (options) && isscalar (options))
    for [value, name] = options
      if (! isempty (value))
        pairs = [pairs, translate(name, value)];
      endif
    endfor
  elseif (! isempty (options))
    error ("gmmkl:argument", "gmmfit: \"Options\" must be one struct, not %s", describe (options));
  endif
endfunction

function refuse_second_column (weights)
  if (isnumeric (weights) && columns (weights) == 2 && rows (weights) > 1)
    error ("gmmkl:argument", ["gmmfit: \"Weights\" must have one column; give a least ", ...
                              "variance v as the \"Resolution\" sqrt (12 * v)"]);
  endif
endfunction

function start = with_weights (start)
  if (isstruct (start) && isscalar (start) && isfield (start, "mu") && isnumeric (start.mu)
      && (! isfield (start, "ComponentProportion") || isempty (start.ComponentProportion)))
    k = rows (start.mu);
    start.ComponentProportion = ones (1, k) / k;
  endif
endfunction
