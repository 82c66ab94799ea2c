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
  text = as_caller ("gmmwrite", "__gmm_file_text__", a);
  fault = replace_file (file_path ("gmmwrite", file), text);
  if (! isempty (fault))
    error ("gmmkl:file", "gmmwrite: cannot write \"%s\": %s", file, fault);
  endif
endfunction

%!error id=gmmkl:argument gmmwrite (gmm (1, 0, 1))
%!error <gmmwrite: "a" must be a Gaussian mixture> gmmwrite ("model.json", gmm (1, 0, 1))
%!error <folder does not exist> gmmwrite (gmm (1, 0, 1), fullfile (tempname (), "model.json"))
%!error <not a regular file> gmmwrite (gmm (1, 0, 1), tempdir ())
%!error <variable 1 is not UTF-8> gmmwrite (gmm (1, 0, 1, "VariableNames", {"\xB5m"}), tempname ())
%!error <"Trace"> gmmwrite (setfield (gmm (1, 0, 1), "Trace", @sin), tempname ())
