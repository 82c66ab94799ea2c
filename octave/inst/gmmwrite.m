## -*- texinfo -*-
## @deftypefn {} {} gmmwrite (@var{a}, @var{file})
## Write a Gaussian mixture to a JSON file that @code{gmmread} and R's @code{read_gmm} read.
##
## Numbers have 17 significant digits.  The file holds the variables' names and all of a fit's
## figures, but none of its data.  A write that fails leaves the old file as it was.
##
## @example
## @group
## file = [tempname(), ".json"];
## gmmwrite (gmm ([0.7, 0.3], [0, 5], [1, 2]), file);
## disp (fileread (file));
## unlink (file);
## @end group
## @end example
## @seealso{gmmread, save}
## @end deftypefn

function gmmwrite (a, file, varargin)
  check_usage ("gmmwrite", nargin, 2, 2, "gmmwrite (a, file)");
  model = as_caller ("gmmwrite", "__gmm_check__", a, "a");
  location = file_path ("gmmwrite", file);
  members = model_members (model);
  fit = fit_members (a);
  if (! isempty (fit))
    members(end+1, :) = {"fit", object_text(fit, "  ")};
  endif
  fault = replace_file (location, [object_text(members, ""), "\n"]);
  if (! isempty (fault))
    error ("gmmkl:file", "gmmwrite: cannot write \"%s\": %s", file, fault);
  endif
endfunction

## MEMBERS has a row per member: its key, and its value as JSON.
function text = object_text (members, indent)
  members = members';
  lines = sprintf ([",\n", indent, "  \"%s\": %s"], members{:});
  text = ["{", lines(2:end), "\n", indent, "}"];
endfunction

function members = model_members (model)
  members = {"format", json_text("gmmkl"); "version", json_text(1)};
  if (! isempty (model.VariableNames))
    check_names (model.VariableNames);
    members(end+1, :) = {"variables", json_text(model.VariableNames)};
  endif
  if (rows (model.Sigma) == model.NumVariables)
    [type, covariances] = deal ("full", json_text (model.Sigma, 3));
  else
    [type, covariances] = deal ("diagonal", json_text (permute (model.Sigma, [2, 3, 1]), 2));
  endif
  members(end+1:end+4, :) = {"covariance_type", json_text(type)
                             "weights", json_text(model.ComponentProportion', 1)
                             "means", json_text(model.mu', 2)
                             "covariances", covariances};
endfunction

function check_names (names)
  for j = 1:numel (names)
    try
      regexp (names{j}, ".", "once");  # refuses what is not UTF-8
    catch
      error ("gmmkl:model",
             "gmmwrite: the name of variable %d is not UTF-8; convert it with native2unicode", j);
    end_try_catch
  endfor
endfunction

function members = fit_members (a)
  members = cell (0, 2);
  for field = fit_fields ()
    if (! isfield (a, field.name) || isempty (a.(field.name)))
      continue;
    endif
    [value, ok] = as_kind (a.(field.name), field.kind);
    if (! ok)
      error ("gmmkl:model", "gmmwrite: the field \"%s\" of \"a\" must be %s, not %s", field.name,
             field.kind, describe (value));
    elseif (strcmp (field.key, "loglik"))
      value = -value;
    endif
    if (isstruct (value))
      text = json_text (num2cell (value));
    elseif (any (strcmp (field.kind, {"numbers", "logical values"})))
      text = json_text (value', 1);
    else
      text = json_text (value);
    endif
    members(end+1, :) = {field.key, text};
  endfor
endfunction

%!error id=gmmkl:argument gmmwrite (gmm (1, 0, 1))
%!error <gmmwrite: "a" must be a Gaussian mixture> gmmwrite ("model.json", gmm (1, 0, 1))
%!error <folder does not exist> gmmwrite (gmm (1, 0, 1), fullfile (tempname (), "model.json"))
%!error <not a regular file> gmmwrite (gmm (1, 0, 1), tempdir ())
%!error <variable 1 is not UTF-8> gmmwrite (gmm (1, 0, 1, "VariableNames", {"\xB5m"}), tempname ())
%!error <"Trace"> gmmwrite (setfield (gmm (1, 0, 1), "Trace", @sin), tempname ())
