## Fits and compares the two GvHD samples that main-job.R has left in the working folder.

positive = csvread ("positive.csv", 1, 0);
control = csvread ("control.csv", 1, 0);

rng (1);
began = tic ();
[kl, info] = gmmkl (gmmfit (positive, 5), gmmfit (control, 5));
printf ("Octave: KL(positive || control) = %.3f, standard error %.3f, in %.2f s\n",
        kl, info.se, toc (began));
assert (kl, 3.5, 0.5);
