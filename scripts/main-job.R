# Compares the two GvHD samples, and leaves them in the working folder for main_job.m.
library(gmmkl)
data(GvHD, package = "mclust")
write.csv(GvHD.pos, "positive.csv", row.names = FALSE)
write.csv(GvHD.control, "control.csv", row.names = FALSE)

seconds <- system.time(result <- gmm_compare(GvHD.pos, GvHD.control, seed = 1))[["elapsed"]]
print(result)
cat(sprintf("\nThat took %.1f s.\n", seconds))
stopifnot(abs(result$estimates["kl", "estimate"] - 3.3) < 0.5)
