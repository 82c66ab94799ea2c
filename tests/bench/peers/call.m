## Seconds per call, and the value, of gmmkl and then of the same formula in plain Octave.

1;

## For each component a of F, the sum over b of G's weight times exp (-KL (a, b)).
function sums = blend (f, g)
  own = permute (f.Sigma, [3, 2, 1]);
  sums = exp (0.5 * sum (log (own ./ g.Sigma) + 1
                         - (own + (f.mu - permute (g.mu, [3, 2, 1])) .^ 2) ./ g.Sigma, 2))(:, :) ...
         * g.ComponentProportion';
endfunction

function kl = plain_va (f, g)
  kl = f.ComponentProportion * log (blend (f, f) ./ blend (f, g));
endfunction

[f, g, calls] = argv (){:};
f = gmmread (f);
g = gmmread (g);
calls = str2double (calls);
best = [Inf, Inf];
for attempt = 1:5
  began = tic ();
  for i = 1:calls
    ours = gmmkl (f, g, "va");
  endfor
  best(1) = min (best(1), toc (began));
  began = tic ();
  for i = 1:calls
    plain = plain_va (f, g);
  endfor
  best(2) = min (best(2), toc (began));
endfor
printf ("%.17g\n", best / calls, ours, plain);
