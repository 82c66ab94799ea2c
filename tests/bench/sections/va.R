# The variational approximation: a large matrix, and the cost of one small call in each host.
source("peers/plain-va.R", local = TRUE)

models <- lapply(seq_len(size(1000, 30)), function(seed) overlapping_model(39, 16, TRUE, seed))
matrices <- list()
large <- interleave(list(
  ours = function() seconds(matrices$ours <<- suppressWarnings(gmm_dist(models, "kl", "va"))),
  plain = function() seconds(matrices$plain <<- plain_va_matrix(models))
), 3)
agree("the matrix", matrices$ours, matrices$plain, 1e-9)

f <- overlapping_model(4, 3, TRUE, 1)
g <- overlapping_model(4, 3, TRUE, 2)
calls <- size(20000, 200)
in_r <- interleave(list(
  ours = function() seconds(for (i in seq_len(calls)) gmm_kl(f, g, "va")) / calls,
  plain = function() seconds(for (i in seq_len(calls)) plain_va(f, g)) / calls
))
in_octave <- octave("peers/call.m", write_gmm(f, tempfile()), write_gmm(g, tempfile()), calls / 4)
agree("one call", c(gmm_kl(f, g, "va"), in_octave[3:4]), rep(plain_va(f, g), 3), 1e-12)

rbind(
  comparison(sprintf("`gmm_dist`: %s diagonal models, d = 39, k = 16", count(length(models))),
             large$ours, "plain R on OpenBLAS", large$plain),
  comparison("One call in R: diagonal, d = 4, k = 3", in_r$ours, "plain R", in_r$plain),
  comparison("The same in Octave", in_octave[1], "plain Octave", in_octave[2])
)
