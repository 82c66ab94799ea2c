## Comparing groups with Gaussian mixtures: one analysis, from data to a tree, a test and pictures.
##
##   pkg load gmmkl
##   run (fullfile (fileparts (which ("gmmpublished")), "examples", "compare_groups.m"))
##
## The data are two flow cytometry samples (Brinkman and others, 2007, Biology of Blood and Marrow
## Transplantation 13, 691-700): one from a patient with graft-versus-host disease, and one from a
## control. Each row is a cell, with four markers. R's mclust package ships them, so the first step
## needs R and mclust. The tree needs the statistics package.

pkg load statistics;
rng (1);

## Data: one CSV file, whose last column says which sample a cell is from.
csv = [tempname(), ".csv"];
export = ["data(GvHD, package = 'mclust'); write.csv(row.names = FALSE, quote = FALSE, ", ...
          "rbind(cbind(GvHD.pos, sample = 1), cbind(GvHD.control, sample = 2)), ", ...
          "commandArgs(TRUE))"];
if (system (sprintf ('Rscript -e "%s" "%s"', export, csv)) != 0)
  error ("compare_groups: exporting the data needs R with the mclust package");
endif
table = importdata (csv, ",", 1);
unlink (csv);
markers = table.colheaders(1:4);
cells = table.data(:, 1:4);
sample = table.data(:, 5);
patient_cells = cells(sample == 1, :);
control_cells = cells(sample == 2, :);

## Fit. With thousands of cells, BIC keeps rewarding components that mend the shape of a cluster.
## Most of the gain has come by five, so we fit five to each sample.
figure ();
gmmplot (gmmfit (control_cells, 1:9).Selection);
positive = gmmfit (patient_cells, 5, "VariableNames", markers);
control = gmmfit (control_cells, 5, "VariableNames", markers);
figure ();
gmmplot (positive, "Data", patient_cells);

## Compare. KL has a direction: it is large when the first model has mass where the second has
## little. The standard error is that of the integration, not of the fits.
[d, info] = gmmkl (positive, control);
printf ("KL (positive || control) = %.3f, with a standard error of %.3f\n", d, info.se);
printf ("KL (control || positive) = %.3f\n\n", gmmkl (control, positive));

## Explain. CD4 differs least alone, but much given the rest: what differs is how it goes with them.
parts = gmmexplain (positive, control);
printf ("%-8s %8s %12s\n", "marker", "alone", "given rest");
printf ("%-8s %8.2f %12.2f\n", [parts.variable, num2cell([parts.alone, parts.given_rest])]'{:});
figure ();
gmmplot (positive, control, "Data", {patient_cells, control_cells}, "Variables", {"CD4", "CD8b"},
         "Names", {"positive", "control"});

## Many groups. A study would have dozens of samples. Here each is dealt into four batches, and the
## tree shows the spread within a sample beside the gap between the two.
batch = mod (randperm (rows (cells))', 4) + 1;
labels = strcat ({"positive-"; "control-"}(sample), num2str (batch));
[fits, groups] = gmmfit (cells, 5, "By", labels);
tree = linkage (squareform (gmmdist (fits)), "complete");
figure ();
[~, ~, leaves] = dendrogram (tree);
set (gca (), "xtick", 1:numel (groups), "xticklabel", groups(leaves), "fontsize", 8,
     "xlim", [0.5, numel(groups) + 0.5]);
ylabel ("Jeffreys divergence");

## Test. Batches of one sample are not at distance 0, because each fit has its own noise. The test
## measures that noise by repeating both fits on reshuffled rows. It treats cells as independent, so
## it says that these two samples differ; a claim about the disease would need more patients.
some = @(X) X(randperm (rows (X), 300), :);
[p, stats] = gmmtest (some (patient_cells), some (control_cells), 3, "NumPermutations", 99);
printf ("\nobserved %.2f, null median %.2f, p = %.2f\n", stats.statistic, stats.null_median, p);
figure ();
gmmplot (stats);

## Keep. A fit holds no rows, so it can be shared without its data. R reads the same file.
file = [tempname(), ".json"];
gmmwrite (positive, file);
printf ("KL from the stored model to the fit: %.1g\n", gmmkl (gmmread (file), positive));
unlink (file);
