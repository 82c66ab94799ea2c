## Comparing groups with Gaussian mixtures: from data to a divergence with its interval.
##
##   pkg load gmmkl
##   run (fullfile (fileparts (which ("gmmpublished")), "examples", "compare_groups.m"))
##
## The data come with R's packages mclust and nlme, so the first step needs those, and the io
## package to read them.

pkg load io
rng (1);

## Takes R's code for a data frame, and gives its header and rows as a cell array.
function table = from_r (code)
  csv = [tempname(), ".csv"];
  export = sprintf ("write.csv(%s, commandArgs(TRUE), row.names = FALSE)", code);
  if (system (sprintf ('Rscript -e "%s" "%s"', export, csv)) != 0)
    error ("compare_groups: exporting the data needs R with the packages mclust and nlme");
  endif
  table = csv2cell (csv);
  unlink (csv);
endfunction

## Two flow cytometry samples (Brinkman and others, 2007, Biology of Blood and Marrow
## Transplantation 13, 691-700): one from a patient with graft-versus-host disease, and one from a
## control. Each row is a cell, with four markers.
patient = from_r ("mclust::GvHD.pos");
control = from_r ("mclust::GvHD.control");

## Compare. KL has a direction: it is large when X has cells where Y has few.
## Each marker alone accounts for little of it, so most is in how the markers go together.
[result, report] = gmmcompare (patient, control);
disp (report);
figure ();
gmmplot (result);

## Why not two fits? These cells are all from one patient, so the true divergence is 0. But each fit
## follows its own noise. gmmcompare estimates the divergence between the populations.
some = cell2mat (patient(1 + randperm (rows (patient) - 1, 400), :));
naive = gmmkl (gmmfit (some(1:200, :), 4), gmmfit (some(201:end, :), 4));
halves = gmmcompare (some(1:200, :), some(201:end, :)).estimates;
printf ("One patient twice: two fits give %.2f, and gmmcompare %.2f (%.2f to %.2f)\n\n", naive,
        halves.estimate(1), halves.conf_low(1), halves.conf_high(1));

## That comparison says that two people differ. A claim about a condition needs several subjects in
## each group. Here are the mathematics scores and socio-economic status (SES) of 7,185 pupils in
## 160 public and Catholic schools, which are the subjects.
pupils = from_r ("merge(nlme::MathAchieve[1:5], nlme::MathAchSchool[c('School', 'Sector')])");
[sectors, report] = gmmcompare (pupils, "Group", "Sector", "Subject", "School");
disp (report);

## The scores still differ, by less, between pupils who are otherwise alike.
alike = gmmcompare (pupils, "Group", "Sector", "Subject", "School",
                    "Given", {"SES", "Minority", "Sex"});
printf ("Between like pupils, KL is %.2f (p = %.3f)\n", alike.estimates.estimate(1), alike.p);

## Schools differ far more than the sectors do.
distances = gmmdist (pupils(:, ismember (pupils(1, :), {"School", "SES", "MathAch"})),
                     "By", "School");
between_schools = mean (distances(! eye (rows (distances))));
printf ("Jeffreys' divergence is %.2f between the sectors, and on average %.2f between schools\n",
        sectors.estimates.estimate(3), between_schools);

## Fit and keep a model. It holds no rows, so it can be shared without its data. R reads the file.
positive = gmmfit (patient, 5);
figure ();
gmmplot (positive, "Data", patient);
file = [tempname(), ".json"];
gmmwrite (positive, file);
printf ("KL from the stored model to the fit: %.1g\n", gmmkl (gmmread (file), positive));
unlink (file);
