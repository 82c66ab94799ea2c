# R's signatures and help state the core's defaults. R CMD check holds the help's usage to the
# signatures, and octave/inst/tests/test_help.m holds Octave's help to the same table.

jobs <- c(gmm_fit = "fit", gmm_kl = "kl", gmm_similarity = "kl", gmm_divergence = "divergence",
          gmm_dist = "dist", gmm_test = "test", gmm_explain = "explain",
          gmm_compare = "compare", gmm_adapt = "adapt", gmm_lrt = "lrt", gmm_impute = "impute",
          gmm_entropy = "entropy", gmm_mi = "mi", gmm_kl_gradient = "gradient",
          gmm_reduce = "reduce")

sections <- function(rd, tag) Filter(function(part) identical(attr(part, "Rd_tag"), tag), rd)
plain <- function(rd) gsub("\\s+", " ", paste(unlist(rd), collapse = ""))

help_page <- function(name) {
  documents <- function(rd) name %in% unlist(sections(rd, "\\alias"))
  Filter(documents, tools::Rd_db("gmmkl"))[[1]]
}

# What an argument's help gives as "The default is <number>."
stated_default <- function(page, argument) {
  items <- sections(sections(page, "\\arguments")[[1]], "\\item")
  text <- plain(Filter(function(item) argument %in% strsplit(plain(item[[1]]), ", ")[[1]], items))
  found <- regmatches(text, regexec("[Tt]he default is ([0-9][0-9e.,-]*[0-9]|[0-9])", text))[[1]]
  if (length(found) > 0) as.double(gsub(",", "", found[2]))
}

for (name in names(jobs)) {
  test_that(paste(name, "states the core's defaults"), {
    core <- gmmkl:::core_defaults(jobs[[name]])
    signature <- formals(getExportedValue("gmmkl", name))
    page <- help_page(name)
    for (option in intersect(names(core), names(signature))) {
      stated <- c(eval(signature[[option]]), stated_default(page, option))
      expect_equal(unique(as.vector(stated, mode(core[[option]]))), core[[option]], label = option)
    }
  })
}

test_that("both hosts are built on the same table", {
  for (job in unique(jobs)) {
    core <- Filter(Negate(is.character), gmmkl:::core_defaults(job))
    core$covariances <- NULL # in Octave, a second output
    code <- sprintf("c = struct2cell (__gmm_defaults__ ('%s')); c(! cellfun (@ischar, c))", job)
    expect_equal(in_octave(code)[[1]]$numbers, as.double(unlist(core)))
  }
})
