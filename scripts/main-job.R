# Fits and compares the two GvHD samples, and leaves them in the working folder for main_job.m.
library(gmmkl)
data(GvHD, package = "mclust")
write.csv(GvHD.pos, "positive.csv", row.names = FALSE)
write.csv(GvHD.control, "control.csv", row.names = FALSE)

set.seed(1)
seconds <- system.time({
  kl <- gmm_kl(gmm_fit(GvHD.pos, 5), gmm_fit(GvHD.control, 5), details = TRUE)
})[["elapsed"]]
cat(sprintf("R:      KL(positive || control) = %.3f, standard error %.3f, in %.2f s\n",
            kl$estimate, kl$se, seconds))
stopifnot(abs(kl$estimate - 3.5) < 0.5)
