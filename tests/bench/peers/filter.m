## Seconds per prediction and per update, by gmmkl and then in plain Octave, and their largest gap.

1;

function a = plain_predict (a, F, Q)
  a.mu *= F';
  for c = 1:rows (a.mu)
    a.Sigma(:, :, c) = F * a.Sigma(:, :, c) * F' + Q;
  endfor
endfunction

function a = plain_update (a, z, H, R)
  logs = log (a.ComponentProportion);
  for c = 1:rows (a.mu)
    P = a.Sigma(:, :, c);
    S = H * P * H' + R;
    gain = P * H' / S;
    miss = z - H * a.mu(c, :)';
    a.mu(c, :) += (gain * miss)';
    a.Sigma(:, :, c) = P - gain * S * gain';
    logs(c) -= (miss' / S * miss + log (det (S))) / 2;
  endfor
  odds = exp (logs - max (logs));
  a.ComponentProportion = odds / sum (odds);
endfunction

[a, calls] = argv (){:};
a = gmmread (a);
calls = str2double (calls);
[F, Q, H, R, z] = deal (kron ([1, 1; 0, 1], eye (2)), kron ([1, 2; 2, 4], eye (2)) / 100,
                        [eye(2), zeros(2)], [1, 0.1; 0.1, 1], [1; 2]);
steps = {"gmmaffine (a, F, 0, Q)", "gmmupdate (a, z, H, R)", "plain_predict (a, F, Q)", ...
         "plain_update (a, z, H, R)"};
best = Inf (1, 4);
for attempt = 1:5
  for step = 1:4
    began = tic ();
    eval (["for i = 1:calls; m = ", steps{step}, "; endfor"]);
    best(step) = min (best(step), toc (began));
    results(:, step) = [m.ComponentProportion(:); m.mu(:); m.Sigma(:)];
  endfor
endfor
printf ("%.17g\n", best / calls, max (max (abs (results(:, 1:2) - results(:, 3:4)))));
