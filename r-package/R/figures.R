# The figures that a fit adds to a model, in the order of its fields. Each has a type and a length:
# one, one per component or variable, or any.
fit_figures <- list(
  collapsed = c("logical", "component"), loglik = c("numeric", "one"), df = c("numeric", "one"),
  n = c("numeric", "one"), iterations = c("numeric", "one"), converged = c("logical", "one"),
  family = c("character", "one"), shared = c("logical", "one"), missing = c("numeric", "one"),
  starts = c("numeric", "one"), starts_at_best = c("numeric", "one"),
  criterion = c("character", "one"), resolution = c("numeric", "variable"),
  trace = c("numeric", "any"), selection = c("table", "any")
)

# The checked parameters of `model`, followed by whichever of a fit's figures it has.
checked_fit <- function(model, label, kind = "model") {
  model <- convert_model(model, label)
  checked <- parameters(model, label)
  sizes <- c(one = 1, component = nrow(checked$means), variable = ncol(checked$means), any = NA)
  for (name in names(fit_figures)) {
    value <- model[[name]]
    if (is.null(value)) next
    type <- fit_figures[[name]][1]
    size <- sizes[[fit_figures[[name]][2]]]
    if (!is_figure(value, type, size)) {
      refuse(label, paste("a fit whose", name, "is", figure_words(type, size)), value, kind)
    }
    checked[[name]] <- value
  }
  checked
}

is_figure <- function(value, type, size) {
  if (type == "table") return(is.data.frame(value) && all(vapply(value, is_column, NA)))
  is_column(value) && mode(value) == type && (is.na(size) || length(value) == size && !anyNA(value))
}

is_column <- function(x) {
  mode(x) %in% c("numeric", "logical", "character") && !is.object(x) && is.null(dim(x))
}

figure_words <- function(type, size) {
  noun <- c(numeric = "number", logical = "logical value", character = "word", table = "")[[type]]
  if (type == "table") "a table" else if (is.na(size)) "numbers" else counted(size, noun)
}

# A fit that has the figures `needed`.
required_fit <- function(model, label, needed) {
  fit <- checked_fit(model, label)
  absent <- setdiff(needed, names(fit))
  if (length(absent) > 0) {
    refuse(label, "a fit from gmm_fit()", kind = "model",
           found = paste("a model without", quoted(absent[1])))
  }
  fit
}
