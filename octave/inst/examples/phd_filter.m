## Vo and Ma's GM-PHD filter, for an unknown number of targets among false alarms.  Its state is an
## intensity, whose total mass is the expected number of targets.  A model's weights sum to 1, so
## the filter carries the mass beside the model.

steps = 60;
A = [1, 1; 0, 1];                       # position and speed
[motion, sensor] = deal ([0.01, 0.0025], 0.25);
[survival, detection] = deal (0.99, 0.98);
[alarms, width] = deal (2, 400);        # false alarms per step, and the width of the view
[birth, birth_mass] = deal (gmm (1, [0, 0], diag ([25, 4])), 0.05);

## Three targets set out from near 0, each at its own time and speed.
age = (1:steps)' - [1, 11, 26];
position = merge (age >= 0, age .* [2, -1.5, 0.5], NaN);
rand ("state", 1);

[shape, mass] = deal (birth, 0);
[targets, components] = deal (zeros (steps, 1));
for t = 1:steps
  seen = position(t, age(t, :) >= 0 & rand (1, 3) < detection)';
  z = [seen + gmmrnd(gmm (1, 0, sensor), numel (seen));
       width * (rand (sum (rand (100, 1) < alarms / 100), 1) - 0.5)];

  ## Predict the survivors, and add the births.
  shape = gmmmix ({gmmaffine(shape, A, 0, motion), birth}, [survival * mass, birth_mass]);
  mass = survival * mass + birth_mass;

  ## One part for the targets that were missed, and one for each measurement.
  [parts, masses] = deal ({shape}, (1 - detection) * mass);
  for i = 1:numel (z)
    [parts{i + 1}, evidence] = gmmupdate (shape, z(i), [1, 0], sensor);
    expected = detection * mass * exp (evidence);
    masses(i + 1) = expected / (expected + alarms / width);
  endfor
  mass = sum (masses);

  ## Pruning is by share of the mass, and gives what it drops to the other components.
  shape = gmmreduce (gmmmix (parts, masses), 100, "Within", 2, "Prune", 1e-5 / max (mass, 1));
  [targets(t), components(t)] = deal (mass, numel (shape.ComponentProportion));
endfor

tracks = shape.mu(mass * shape.ComponentProportion > 0.5, :);
printf ("Expected number of targets: %.2f, in %d components\n", mass, components(end));
printf ("A target at %.1f, with speed %.2f\n", tracks');
