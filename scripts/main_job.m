## Compares the two GvHD samples that main-job.R has left in the working folder.

positive = csvread ("positive.csv", 1, 0);
control = csvread ("control.csv", 1, 0);

began = tic ();
[result, report] = gmmcompare (positive, control, "VariableNames", {"CD4", "CD8b", "CD3", "CD8"},
                               "Seed", 1);
printf ("%s\nThat took %.1f s.\n", report, toc (began));
assert (result.estimates.estimate(1), 3.3, 0.5);
