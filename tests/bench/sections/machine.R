# The hardware, and the versions of what is measured.
processor <- grep("^Model name", output_of("lscpu", env = "LC_ALL=C"), value = TRUE)[1]
flags <- scan(text = readLines("/proc/cpuinfo"), what = "", quiet = TRUE, quote = "")
vectors <- c(avx512f = "AVX-512", avx2 = "AVX2", asimd = "NEON")
in_octave <- output_of("octave-cli", "--norc", "--no-history", "--eval",
                       "disp (version ()); disp (pkg ('list', 'statistics'){1}.version)")
scikit_learn <- output_of(Sys.getenv("BENCH_PYTHON"), "peers/scikit_learn.py", "version")
data.frame(
  Item = c("Processor", "Peak rate of fused multiply-adds, 2 threads", "Hosts", "Peers"),
  Measured = c(
    paste0(sub(".*: +", "", processor), ", ", parallel::detectCores(), " cores, ",
           vectors[names(vectors) %in% flags][1]),
    paste(figure(numbers_from(program("peak"))), "GFLOP/s"),
    paste0("R ", getRversion(), ", Octave ", in_octave[1]),
    paste0("scikit-learn ", scikit_learn,
           ", Armadillo ", sub(" .*", "", output_of(program("armadillo"))),
           ", mclust ", packageVersion("mclust"), ", Octave's statistics ", in_octave[2])
  )
)
