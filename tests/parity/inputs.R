# What the cases use. answer.m defines the same.
f <- gmm(c(0.6, 0.4), cbind(u = c(0, 3), v = c(1, -2)), matrix(c(2, 0.5, 0.5, 1), 2))
g <- gmm(c(0.2, 0.3, 0.5), cbind(v = c(0, 1, -1), u = c(1, 2, 0)), variances = matrix(1:6, 3))
line <- gmm(c(0.7, 0.3), c(0, 4), c(1, 2))
x <- unname(rgmm(300, f, seed = 1))
y <- unname(rgmm(200, g, seed = 2))
spiky <- c(rep(0, 100), x[, 1] + 10)
