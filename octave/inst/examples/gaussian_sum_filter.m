## A Gaussian-sum filter.  A target drifts along a line and now and then jumps, and its sensor is
## sometimes far off.  Neither kind of noise is Gaussian, but each is a mixture of two, so every
## step is exact until the reduction, which keeps the number of components from growing.

steps = 40;
decay = 0.9;
motion = struct ("chance", [0.9, 0.1], "variance", [0.1, 4]);
sensor = struct ("chance", [0.85, 0.15], "variance", [0.2, 9]);

## Simulate the target and its measurements.
position = filter (1, [1, -decay], gmmrnd (gmm (motion.chance, [0, 0], motion.variance), steps,
                                           "Seed", 1));
z = position + gmmrnd (gmm (sensor.chance, [0, 0], sensor.variance), steps, "Seed", 2);

belief = gmm (1, 0, 1);
[estimate, spread] = deal (zeros (steps, 1));
loglik = 0;
for t = 1:steps
  ## Predict, under each kind of motion.
  belief = gmmmix ({gmmaffine(belief, decay, 0, motion.variance(1)),
                    gmmaffine(belief, decay, 0, motion.variance(2))}, motion.chance);

  ## Update, under each state of the sensor.  The evidence says how likely each one is.
  [good, evidence(1)] = gmmupdate (belief, z(t), 1, sensor.variance(1));
  [bad, evidence(2)] = gmmupdate (belief, z(t), 1, sensor.variance(2));
  odds = sensor.chance .* exp (evidence - max (evidence));
  loglik += max (evidence) + log (sum (odds));
  belief = gmmreduce (gmmmix ({good, bad}, odds), 8);

  summary = gmmmoments (belief);
  [estimate(t), spread(t)] = deal (summary.mu, sqrt (summary.Sigma));
endfor

printf ("Root mean square error: %.2f from the sensor alone, %.2f from the filter\n",
        sqrt (meansq (z - position)), sqrt (meansq (estimate - position)));
printf ("Log-likelihood of the measurements: %.2f\n", loglik);
