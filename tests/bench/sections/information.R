# Mutual information from rows, on eight tasks of Czyz and others, "Beyond Normal" (2023). The
# published mean errors are those that the authors of InfoAtlas report for the same tasks.
runs <- size(10, 1)
n <- size(10000, 500)
published <- c(InfoNCE = 0.035, MINE = 0.036, MINDE = 0.104, "nearest neighbours" = 0.176)

noise <- function(columns) matrix(rnorm(n * columns), n)
task <- function(a, b, truth) list(rows = cbind(a, b), a = seq_len(NCOL(a)), truth = truth)
mapped <- function(base, f, g = f) task(f(base$rows[, base$a]), g(base$rows[, -base$a]), base$truth)

# Every two variables have correlation r, through one common term.
equicorrelated <- function(d, r) {
  common <- sqrt(r) * rnorm(n)
  log_det <- function(m) (m - 1) * log(1 - r) + log(1 + (m - 1) * r)
  task(common + sqrt(1 - r) * noise(d), common + sqrt(1 - r) * noise(d),
       log_det(d) - log_det(2 * d) / 2)
}

# Only the first two variables of each set have partners, at a correlation of 0.8.
paired <- function(d) {
  r <- rep(c(0.8, 0), n * c(2, d - 2))
  a <- noise(d)
  task(a, r * a + sqrt(1 - r^2) * noise(d), -log(1 - 0.8^2))
}

# Uncorrelated, but with a common scale.
student <- function(d, df) {
  entropy <- function(m) {
    lgamma(df / 2) - lgamma((df + m) / 2) + (df + m) / 2 * (digamma((df + m) / 2) - digamma(df / 2))
  }
  scale <- sqrt(df / rchisq(n, df))
  task(scale * noise(d), scale * noise(d), 2 * entropy(d) - entropy(2 * d))
}

two_humps <- function(weights, means) {
  function(z) qgmm(pnorm(z), gmm(weights, means, sd = c(1, 1)))
}

# Turns one plane by an angle that grows with the distance from the origin.
spiral <- function(plane) {
  function(z) {
    turned <- complex(real = z[, plane[1]], imaginary = z[, plane[2]]) * exp(1i * rowMeans(z^2))
    z[, plane] <- c(Re(turned), Im(turned))
    z
  }
}

tasks <- list(
  "Normal, 5 + 5" = function() equicorrelated(5, 0.5),
  "Bimodal, 1 + 1" = function() {
    mapped(equicorrelated(1, 0.75), two_humps(c(0.3, 0.7), c(0, 5)),
           two_humps(c(0.5, 0.5), c(-1, 3)))
  },
  "Uniform noise, 1 + 1" = function() {
    a <- runif(n)
    task(a, a + runif(n, -0.1, 0.1), 0.1 - log(0.2))
  },
  "Student, 3 + 3" = function() student(3, 3),
  "Uniform margins, 3 + 3" = function() mapped(paired(3), pnorm),
  "Half cube, 5 + 5" = function() mapped(paired(5), function(z) sign(z) * abs(z)^1.5),
  "Asinh of Student, 5 + 5" = function() mapped(student(5, 2), asinh),
  "Spiral, 3 + 3" = function() mapped(paired(3), spiral(1:2), spiral(2:3))
)

set.seed(1)
found <- vapply(tasks, function(draw) {
  rowMeans(replicate(runs, {
    drawn <- draw()
    mi <- gmm_mi(drawn$rows, drawn$a)
    c(truth = drawn$truth, estimate = mi$estimate, error = abs(mi$estimate - drawn$truth),
      covered = mi$conf.low <= drawn$truth && drawn$truth <= mi$conf.high)
  }))
}, numeric(4))

found <- cbind(found, "All eight" = c(NA, NA, rowMeans(found)[c("error", "covered")]))
cells <- rbind(ifelse(is.na(found[1:3, ]), "", sprintf("%.3f", found[1:3, ])),
               sprintf("%.0f%%", 100 * found["covered", ]))
cells[3, "All eight"] <- sprintf("%s (published: %s)", cells[3, "All eight"],
                                 toString(paste(names(published), published)))
row(list(Task = c("Truth", "Mean estimate", "Mean error", "Covered")), as.data.frame(cells))
