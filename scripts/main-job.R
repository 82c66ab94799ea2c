# Compares the two GvHD samples. It leaves them in the working folder for main_job.m, with the files
# of README.md's example.
library(gmmkl)
students <- split(MASS::survey[-1], MASS::survey$Sex)
write.csv(students$Male, "men.csv", row.names = FALSE)
write.csv(students$Female, "women.csv", row.names = FALSE)
data(GvHD, package = "mclust")
write.csv(GvHD.pos, "positive.csv", row.names = FALSE)
write.csv(GvHD.control, "control.csv", row.names = FALSE)

seconds <- system.time(result <- gmm_compare(GvHD.pos, GvHD.control, seed = 1))[["elapsed"]]
print(result)
cat(sprintf("\nThat took %.1f s.\n", seconds))
stopifnot(abs(result$estimates["kl", "estimate"] - 3.3) < 0.5)
