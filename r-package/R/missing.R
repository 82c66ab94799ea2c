# Values that a column's class calls missing, though they are stored as ordinary numbers.

# SPSS's codes are read from their attributes too, since haven's is.na() works only once it is
# loaded.
is_missing <- function(x) {
  missing <- as.logical(is.na(x))
  # The C code reads bit64's integers itself. Without that package, negative ones look like NaN.
  if (inherits(x, "integer64") || length(missing) != length(unclass(x))) {
    return(logical(length(unclass(x))))
  }
  if (!inherits(x, "haven_labelled_spss")) return(missing)
  values <- as.vector(unclass(x))
  range <- attr(x, "na_range") %||% c(Inf, -Inf)
  missing | values %in% attr(x, "na_values") | (values >= range[1] & values <= range[2])
}

# Data with NA for each such value, for R code and for workers that may lack the class's methods.
with_plain_na <- function(x) {
  if (is.data.frame(x)) {
    return(structure(lapply(x, with_plain_na), class = class(x), row.names = attr(x, "row.names")))
  }
  if (!is.object(x) || !is.numeric(x)) return(x)
  missing <- which(is_missing(x))
  if (length(missing) > 0) replace(unclass(x), missing, NA) else x
}
