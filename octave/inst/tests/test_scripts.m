## What scripts that people already have do to the package.

## Puts a function of the given NAME and BODY first on the path, until the guard is cleared.
%!function guard = shadow (name, body)
%!  mkdir (folder = tempname ());
%!  file = fopen (fullfile (folder, [name, ".m"]), "w");
%!  fprintf (file, "function varargout = %s (varargin)\n%s\nend\n", name, body);
%!  fclose (file);
%!  warning ("off", "Octave:shadowed-function", "local");
%!  addpath (folder);
%!  guard = onCleanup (@() evalc (sprintf ("rmpath ('%s'); unlink ('%s/%s.m'); rmdir ('%s');", folder,
%!                                         folder, name, folder)));
%!endfunction

%!test
%! a = gmmfit ([1:9, 101:109]', 2);
%! [a.mu, a.Sigma, a.ComponentProportion] = deal (a.mu(1), a.Sigma(1), 1);
%! assert (gmmkl (a, gmm (1, a.mu, a.Sigma)), 0);
%! gmmkl_test.contains (evalc ("gmmsummary (a)"), "2.582");

## Netlab has a function of this name.
%!test
%! guard = shadow ("gmm", "error ('the wrong gmm');");
%! gmmkl_test.contains (evalc ("gmmpublished ()"), "0.3389");

## As from Octave 9 on, where a rename that fails has already removed its target.
%!test
%! file = [tempname(), ".json"];
%! gmmwrite (gmm (1, 0, 1), file);
%! guard = shadow ("rename", ["varargout = {-1, 'refused'}; [~] = unlink (varargin{2});\n", ...
%!                            "if (isempty (strfind (varargin{1}, '-new-')))\n", ...
%!                            "[varargout{1:2}] = builtin ('rename', varargin{:}); end"]);
%! fail ("gmmwrite (gmm (1, 5, 1), file)", "refused");
%! assert (gmmread (file).mu, 0);
%! unlink (file);

%!warning <"Tol">
%! a = gmm ([0.5, 0.5], [0, 0, 0; 1, 2, 3], eye (3));
%! gmmkl (a, gmm ([0.5, 0.5], [3, 0, 0; 0, 2, 0], 2 * eye (3)), "Tol", 1e-12, "NumDraws", 2000);

%!error <By, VariableNames and Options> gmmfit (1:9, 1, "Colour", 1)
%!error <Subject.*those of gmmfit> gmmtest (1:9, 1:9, "Colour", 1)
