## -*- texinfo -*-
## @deftypefn {} {@var{a} =} gmmread (@var{file})
## Read a Gaussian mixture from a JSON file that @code{gmmwrite} or R's @code{write_gmm} wrote.
##
## A fit comes back with all its figures.  @code{jsondecode} may round a number's last two bits, so
## use @code{save} and @code{load} where a model must come back bit for bit.
##
## @example
## @group
## file = [tempname(), ".json"];
## gmmwrite (gmm ([0.7, 0.3], [0, 5], [1, 2]), file);
## a = gmmread (file)
## unlink (file);
## @end group
## @end example
## @seealso{gmmwrite, load}
## @end deftypefn

function a = gmmread (file, varargin)
  check_usage ("gmmread", nargin, 1, 1, "a = gmmread (file)");
  document = decode (read_text (file), file);
  if (isfield (document, "covariances") && isfield (document, "covariance_type")
      && isequal (document.covariance_type, "full") && ndims (document.covariances) <= 3)
    document.covariances = permute (document.covariances, [2, 3, 1]);
  endif
  fit = struct ();
  if (isfield (document, "fit") && ! isempty (document.fit))
    fit = document.fit;
  endif
  a = as_caller ("gmmread", "__gmm_from_file__", document, fit, file);
  a = with_figures (a, fit, file);
  if (isfield (a, "SharedCovariance") && a.SharedCovariance
      && ! any ((a.Sigma != a.Sigma(:, :, 1))(:)))
    a.Sigma = a.Sigma(:, :, 1);
  endif
endfunction

function refuse (file, varargin)
  error ("gmmkl:file", "gmmread: cannot read \"%s\": %s", file, sprintf (varargin{:}));
endfunction

function text = read_text (file)
  location = file_path ("gmmread", file);
  if (isfolder (location))
    refuse (file, "it is a folder");
  endif
  [fid, fault] = fopen (location, "r");
  if (fid < 0)
    refuse (file, "%s", fault);
  endif
  closer = onCleanup (@() fclose (fid));
  text = fread (fid, Inf, "*char")';
  if (strncmp (text, "\xEF\xBB\xBF", 3))
    text(1:3) = [];
  endif
endfunction

function document = decode (text, file)
  if (all (isspace (text)))
    refuse (file, "it is empty");
  elseif (any (text == "\0"))
    refuse (file, "it is not text in UTF-8");
  endif
  ## jsondecode recurses once per level, and would overflow the stack.
  brackets = text(text == "[" | text == "]" | text == "{" | text == "}");
  if (any (cumsum (2 * (brackets == "[" | brackets == "{") - 1) > 1000))
    refuse (file, "it is nested far more deeply than a model file");
  endif
  try
    document = jsondecode (text);
  catch failure;
    refuse (file, "it is not valid JSON, or was cut short (%s)", failure.message);
  end_try_catch
  if (! isstruct (document) || ! isscalar (document))
    refuse (file, "it is not a gmmkl model file, which holds one JSON object");
  endif
endfunction

function a = with_figures (a, fit, file)
  if (! isstruct (fit) || ! isscalar (fit))
    refuse (file, "its \"fit\" must be an object");
  endif
  if (isfield (fit, "selection") && iscell (fit.selection))
    fit.selection = common_keys (fit.selection);
  endif
  for field = fit_fields ()
    if (! isfield (fit, field.key) || isempty (fit.(field.key)))
      continue;
    endif
    [value, ok] = as_kind (fit.(field.key), field.kind);
    if (! ok)
      refuse (file, "\"%s\" in its \"fit\" must be %s", field.key, field.kind);
    elseif (strcmp (field.key, "loglik"))
      value = -value;
    elseif (isstruct (value))
      value = nulls_as_nan (value);
    endif
    a.(field.name) = value;
  endfor
endfunction

## jsondecode makes a struct array only of objects that have the same keys in the same order.
function table = common_keys (objects)
  table = objects;
  if (all (cellfun (@(object) isstruct (object) && isscalar (object), objects)))
    table = struct ();
    for row = 1:numel (objects)
      for [value, key] = objects{row}
        table(row).(key) = value;
      endfor
    endfor
  endif
endfunction

function table = nulls_as_nan (table)
  entries = struct2cell (table);
  entries(cellfun ("isempty", entries) & ! cellfun ("ischar", entries)) = {NaN};
  table = cell2struct (entries, fieldnames (table), 1);
endfunction

%!error id=gmmkl:argument gmmread (3)
%!error <no-such-model.json> gmmread ("no-such-model.json")
%!error <it is a folder> gmmread (tempdir ())
