# gmm_compare() on real rows with known divergences. A row of a table is drawn into x in proportion
# to a chance that its columns set, and into y in proportion to the rest.
source("divergences.R", local = TRUE)

real <- function(name, package) as.data.frame(get(data(list = name, package = package)))
scores <- function(values) qnorm(rank(values) / (length(values) + 1))

case <- function(name, rows, log_odds, n = 500, runs = 40) {
  chance <- plogis(eval(substitute(log_odds), rows) + numeric(nrow(rows)))
  list(name = name, rows = rows, p = proportions(chance), q = proportions(1 - chance), n = n,
       runs = runs)
}

# The mean log odds over x, each from a forest that was grown on the other four fifths of the rows.
forest <- function(x, y) {
  rows <- rbind(x, y)
  in_x <- factor(seq_len(nrow(rows)) <= nrow(x))
  folds <- sample(rep_len(1:5, nrow(rows)))
  chances <- unlist(lapply(1:5, function(fold) {
    trees <- ranger::ranger(x = rows[folds != fold, ], y = in_x[folds != fold], num.trees = 100,
                            probability = TRUE, min.node.size = 25)
    predict(trees, rows[folds == fold & in_x == TRUE, ])$predictions[, "TRUE"]
  }))
  mean(qlogis(pmin(pmax(chances, 0.005), 0.995)))
}

# Neighbours need numbers without ties.
jittered <- function(rows) {
  numbers <- model.matrix(~., rows)[, -1]
  numbers + rnorm(length(numbers), sd = 1e-3)
}

summarised <- function(case) {
  p <- case$p
  q <- case$q
  kl <- function(a, b) sum(a * log(a / b))
  truth <- c(kl = kl(p, q), js = (kl(p, (p + q) / 2) + kl(q, (p + q) / 2)) / 2,
             tv = sum(abs(p - q)) / 2)
  draw <- function(chances) case$rows[sample(length(p), size(case$n, 100), TRUE, chances), ]
  runs <- replicate(size(case$runs, 1), {
    x <- draw(p)
    y <- draw(q)
    peers <- if (case$n > 2000) c(NA, NA) else c(neighbours(jittered(x), jittered(y)), forest(x, y))
    c(judged(truth, x, y), Neighbours = peers[1], Forest = peers[2])
  })
  row(list(Table = case$name, d = ncol(case$rows), Rows = count(case$n)),
      accuracy(runs, truth, c("Neighbours", "Forest", "gmm_compare")))
}

workers <- real("CPSSW8", "AER")
mothers <- real("Fertility", "AER")
shuttle <- real("Shuttle", "mlbench")[1:9]
serum <- real("flchain", "survival")[c("age", "sex", "kappa", "lambda", "mgus", "futime")]
housing <- na.omit(real("txhousing", "ggplot2")[c(2, 4:8)])
elderly <- real("NMES1988", "AER")
bases <- real("DNA", "mlbench")[41:140]

set.seed(1)
do.call(rbind, lapply(list(
  case("Earnings (CPSSW8), no change", workers, 0),
  case("Earnings, by pay and gender", workers, scores(earnings) * (gender == "male")),
  case("Serum (flchain), a ratio", serum, scores(log(kappa / lambda))),
  case("Housing (txhousing), slow markets", housing, 0.8 * scores(listings / sales) - 0.5),
  case("Shuttle, a gate", shuttle, 2 * (V1 > 50 & V9 < 10) - 0.5),
  case("Health care (NMES1988)", elderly, 0.5 * log1p(visits) - (insurance == "yes") - chronic / 4),
  case("DNA, two flags", bases, 1.5 * (V85 == 1) - (V90 == 1)),
  case("Mothers (Fertility)", mothers, work / 50 - (age > 30) * (morekids == "yes"), 1e5, 20)
), summarised))
