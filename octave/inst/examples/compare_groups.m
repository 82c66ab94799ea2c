## Comparing groups with Gaussian mixtures: from data to a divergence with its interval.
##
##   pkg load gmmkl
##   run (fullfile (fileparts (which ("gmmpublished")), "examples", "compare_groups.m"))
##
## The data are two flow cytometry samples (Brinkman and others, 2007, Biology of Blood and Marrow
## Transplantation 13, 691-700): one from a patient with graft-versus-host disease, and one from a
## control. Each row is a cell, with four markers. R's mclust package ships them, so the first step
## needs R and mclust, and the io package to read them.

rng (1);

## Data: one CSV file, whose last column says which sample a cell is from.
csv = [tempname(), ".csv"];
export = ["data(GvHD, package = 'mclust'); write.csv(row.names = FALSE, quote = FALSE, ", ...
          "rbind(cbind(GvHD.pos, sample = 1), cbind(GvHD.control, sample = 2)), ", ...
          "commandArgs(TRUE))"];
if (system (sprintf ('Rscript -e "%s" "%s"', export, csv)) != 0)
  error ("compare_groups: exporting the data needs R with the mclust package");
endif
pkg load io
table = csv2cell (csv);
unlink (csv);
markers = table(1, 1:4);
cells = cell2mat (table(2:end, 1:4));
sample = [table{2:end, 5}]';
patient_cells = cells(sample == 1, :);
control_cells = cells(sample == 2, :);

## Compare. KL has a direction: it is large when X has cells where Y has few.
## Each marker alone accounts for little of it, so most is in how the markers go together.
[result, report] = gmmcompare (patient_cells, control_cells, "VariableNames", markers);
disp (report);
figure ();
gmmplot (result);

## Why not two fits? These cells are all from one patient, so the true divergence is 0. But each fit
## follows its own noise. gmmcompare measures that bias and removes it.
some = patient_cells(randperm (rows (patient_cells), 400), :);
naive = gmmkl (gmmfit (some(1:200, :), 4), gmmfit (some(201:end, :), 4));
halves = gmmcompare (some(1:200, :), some(201:end, :)).estimates;
printf ("One patient twice: two fits give %.2f, and gmmcompare %.2f (%.2f to %.2f)\n", naive,
        halves.estimate(1), halves.conf_low(1), halves.conf_high(1));

## Many samples. A study would have dozens of subjects. Here each sample is dealt into four batches,
## which stand in for them. gmmdist removes the bias too, so batches of one sample are near 0.
batch = mod (randperm (rows (cells))', 4) + 1;
labels = strcat ({"positive-"; "control-"}(sample), num2str (batch));
[distances, groups] = gmmdist (cells, "By", labels);
printf ("\nJeffreys divergences between the batches:\n");
printf (["%-11s", repmat("%6.2f", 1, 8), "\n"], [groups(:), num2cell(distances)]'{:});

## The comparison treats cells as independent, so it says that these two people differ. A claim
## about the disease needs several patients, and a test that permutes whole subjects. With four in
## each group, its p-value cannot fall much below 2 in 70.
p = gmmtest (cells, "K", 5, "Group", sample, "Subject", labels);
printf ("With batches as subjects, p = %.3f\n", p);

## Fit and keep a model. It holds no rows, so it can be shared without its data. R reads the file.
positive = gmmfit (patient_cells, 5, "VariableNames", markers);
figure ();
gmmplot (positive, "Data", patient_cells);
file = [tempname(), ".json"];
gmmwrite (positive, file);
printf ("KL from the stored model to the fit: %.1g\n", gmmkl (gmmread (file), positive));
unlink (file);
