# Timing, running other programs, and formatting.

quick <- "--quick" %in% commandArgs(TRUE)

# A size, and the one that stands in for it in a quick run.
size <- function(full, small) if (quick) small else full

seconds <- function(code) {
  began <- Sys.time()
  force(code)
  as.double(Sys.time() - began, units = "secs")
}

# Calls the functions in turn, round after round. Each returns seconds; the least of each is kept.
interleave <- function(contenders, rounds = 5) {
  times <- lapply(seq_len(size(rounds, 1)), function(round) lapply(contenders, function(run) run()))
  Reduce(function(a, b) Map(pmin, a, b), times)
}

output_of <- function(program, ..., env = character()) {
  lines <- system2(program, shQuote(c(...)), stdout = TRUE, env = env)
  if (!is.null(attr(lines, "status"))) stop(program, " failed: ", paste(lines, collapse = "\n"))
  lines
}

numbers_from <- function(...) scan(text = output_of(...), quiet = TRUE)
program <- function(name) file.path(Sys.getenv("BENCH_PROGRAMS"), name)
python <- function(...) numbers_from(Sys.getenv("BENCH_PYTHON"), "peers/scikit_learn.py", ...)
octave <- function(...) numbers_from("octave-cli", "--norc", "--no-history", ...)

agree <- function(what, a, b, within) {
  gap <- abs(a - b)
  if (length(a) != length(b) || !isTRUE(all(gap <= within))) {
    stop("the answers of ", what, " differ by ", signif(max(gap), 3), call. = FALSE)
  }
}

# Megabytes of this process's memory: "VmRSS" now, or "VmHWM" at the peak.
resident <- function(field) {
  as.double(gsub("\\D", "", grep(field, readLines("/proc/self/status"), value = TRUE))) * 1024 / 1e6
}

count <- function(x) format(x, big.mark = ",", scientific = FALSE, trim = TRUE)
figure <- function(x) vapply(signif(x, 3), count, "")
times <- function(ratio) paste0(figure(ratio), "\u00d7")

duration <- function(seconds) {
  unit <- findInterval(seconds, c(1e-6, 1e-3, 1))
  paste(figure(seconds * 1000^(3 - unit)), c("ns", "\u00b5s", "ms", "s")[unit + 1])
}

row <- function(...) data.frame(c(...), check.names = FALSE)

# The usual row: one job, by gmmkl and by a peer.
comparison <- function(job, ours, peer, theirs) {
  row(list(Job = job, gmmkl = duration(ours), Beside = peer, Theirs = duration(theirs),
           Ratio = times(theirs / ours)))
}

markdown <- function(table) {
  line <- function(cells) paste0("| ", paste(trimws(cells), collapse = " | "), " |")
  c(line(names(table)), paste0(strrep("|---", ncol(table)), "|"), apply(table, 1, line))
}
