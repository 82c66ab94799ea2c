## -*- texinfo -*-
## @deftypefn {} {} gmmpublished ()
## Reproduce two published worked examples, and print their figures beside ours.
##
## The first is the KL divergence between two mixtures, by the variational approximation and by
## Monte Carlo.  Its table came from another generator, so it is compared within sampling error.
## The second is an EM fit of 1,000 points.  Any disagreement is an error.  The state of @code{rand}
## is left as it was.
##
## @example
## gmmpublished ();
## @end example
## @seealso{gmmkl, gmmfit}
## @end deftypefn

function gmmpublished (varargin)
  check_usage ("gmmpublished", nargin, 0, 0, "gmmpublished ()");
  a = __gmm_core__ ("gmm", [0.7, 0.3], [100, 10000], [3, 500]);
  b = __gmm_core__ ("gmm", [0.3, 0.7], [100, 10000], [3, 500]);
  agree = [formulas(a, b), monte_carlo(a, b), em()];
  if (! all (agree))
    error ("gmmkl:published", "gmmpublished: %d of the rows above disagree", nnz (! agree));
  endif
  printf ("\nAll the published results are reproduced.\n");
endfunction

function agree = compare (name, template, published, ours, within)
  agree = all (abs (ours - published) <= within);
  printf ("%-22s published%s\n", name, sprintf (template, published));
  printf ("%-22s ours     %s  %s\n", "", sprintf (template, ours),
          merge (agree, "ok", "DISAGREES"));
endfunction

function agree = formulas (a, b)
  printf ("KL (a || b), a = 0.7 N(100, 3) + 0.3 N(10000, 500), b with the weights swapped\n\n");
  agree(1) = compare ("variational", " %10.6f", 0.338919, gmmkl (a, b, "va"), 5e-7);
  agree(2) = compare ("similarity", " %10.6f", 1 / 1.338919, gmmsim (a, b, "va"), 5e-7);
endfunction

function agree = monte_carlo (a, b)
  published = [0.000000, 0.847298, 0.364338, 0.047311
               0.152514, 0.559217, 0.337733, 0.006371
               0.282997, 0.394841, 0.339326, 0.000578
               0.317228, 0.356035, 0.337225, 0.000056
               0.333242, 0.345376, 0.338746, 0.000005];
  printf ("\n%-32s%s\n", "Monte Carlo, 100 runs",
          sprintf (" %10s", "min", "max", "mean", "variance"));
  for row = 1:rows (published)
    draws = 10 ^ row;
    runs = arrayfun (@(run) gmmkl (a, b, "mc", draws, "Seed", 100 * row + run), 1:100);
    ## Four standard errors of the difference between two such tables. The extreme of 100 normal
    ## values has an sd of 0.43.
    variance = 0.603047 / draws;
    within = 4 * sqrt (2) * [[0.43, 0.43, 0.1] * sqrt(variance), sqrt(2 / 99) * variance];
    agree(row) = compare (sprintf ("%d draws", draws), " %10.6f", published(row, :),
                          [min(runs), max(runs), mean(runs), var(runs)], within);
  endfor
endfunction

function agree = em ()
  x = dlmread (fullfile (fileparts (mfilename ("fullpath")), "data", "em-sample.csv"), ",", 1, 0);
  figures = @(fit) [fit.ComponentProportion(1), fit.mu', sqrt(fit.Sigma(:))'];
  printf ("\n%-32s%s\n", "EM on 1,000 points",
          sprintf (" %10s", "weight 1", "mean 1", "mean 2", "sd 1", "sd 2"));

  published = [0.30040038558122012, 0.0063749972625032486, 0.60298724972290296, ...
               0.076249720004177929, 0.11940589580298418];
  start = __gmm_core__ ("gmm", [0.5, 0.5], [-0.2, 0.8], [0.2, 0.2] .^ 2);
  steps = gmmfit (x, 2, "Start", start, "MaxIter", 100, "TolFun", 0, "Seed", 1);
  agree(1) = compare ("100 plain steps", " %10.8f", published, figures (steps), 1e-12);
  agree(2) = compare ("defaults", " %10.8f", published, figures (gmmfit (x, 2, "Seed", 1)), 1e-5);

  published = [0.30077594, 0.00671512, 0.60316138, 0.08305453, 0.12332669];
  ridged = gmmfit (x, 2, "CovarianceType", "diagonal", "RegularizationValue", 1e-3, "Seed", 1);
  agree(3) = compare ("as in scikit-learn", " %10.8f", published, figures (ridged), 2e-5);
endfunction

%!test
%! before = rand ("state");
%! assert (numel (strfind (evalc ("gmmpublished ()"), "  ok\n")), 10);
%! assert (rand ("state"), before);
