## EM by gmmfit or fitgmdist on a problem file: see write_problem() in ../problems.R.

[name, path] = argv (){:};
file = fopen (path);
[n, d, k, diagonal, few, many] = num2cell (fread (file, 6, "double")){:};
start.ComponentProportion = fread (file, [1, k], "double");
start.mu = fread (file, [d, k], "double")';
start.Sigma = reshape (fread (file, d * d * k, "double"), d, d, k);
X = fread (file, [d, n], "double")';
fclose (file);

warning ("off", "all");
pkg load statistics;
ours = strcmp (name, "gmmfit");
if (diagonal && ! ours)
  ## The one shape of diagonal start that fitgmdist can use.
  start.Sigma = reshape (reshape (start.Sigma, [], k)(1:d + 1:end, :), d, 1, k);
endif
for iterations = [few, many]
  ## fitgmdist refuses a tolerance of 0.
  options = struct ("MaxIter", iterations, "TolFun", merge (ours, 0, realmin), "Display", "off");
  began = tic ();
  fit = feval (name, X, k, "Start", start, "CovarianceType", merge (diagonal, "diagonal", "full"),
               "Options", options);
  printf ("%g\n", toc (began));
endfor
printf ("%.17g\n", fit.mu');
