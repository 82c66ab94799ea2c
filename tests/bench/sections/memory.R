# A default fit of many rows, and the memory that it needs beyond them, in a fresh process.
rows <- size(1e7, 2e4)
k <- size(32, 3)
printed <- numbers_from("Rscript", "children/memory.R", rows, k)
row(list(Job = sprintf("A default fit: n = %s, d = 8, k = %d", count(rows), k),
         Time = duration(printed[1]), Passes = count(printed[3]),
         "Log-likelihood per row" = sprintf("%.5f", printed[4]),
         Data = paste(figure(rows * 64 / 1e6), "MB"),
         "Peak beyond the data" = paste(figure(printed[2]), "MB")))
