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
  location = file_path ("gmmread", file);
  [fid, fault] = fopen (location, "r");
  if (fid < 0)
    error ("gmmkl:file", "gmmread: cannot read \"%s\": %s", file,
           merge (isfolder (location), "it is a folder", fault));
  endif
  closer = onCleanup (@() fclose (fid));
  bytes = fread (fid, min (stat (location).size, 2^31), "*uint8")';
  skip = as_caller ("gmmread", "__gmm_check_text__", file, uint8 (bytes));
  try
    document = jsondecode (char (bytes(skip+1:end)), "makeValidName", false);
  catch failure;
    error ("gmmkl:file", "gmmread: cannot read \"%s\": it is not valid JSON (%s)", file,
           failure.message);
  end_try_catch
  a = as_caller ("gmmread", "__gmm_from_file__", file, document);
endfunction

%!error id=gmmkl:argument gmmread (3)
%!error <no-such-model.json> gmmread ("no-such-model.json")
%!error <it is a folder> gmmread (tempdir ())
