# The call by which the user entered the package: the outermost of ours among those that led to the
# function that asks. An argument that was evaluated on the way has a line of callers of its own.
user_call <- function() {
  parents <- sys.parents()
  package <- topenv()
  is_ours <- function(frame) identical(environment(sys.function(frame)), package)
  frame <- sys.parent() - 1
  while (frame > 0 && !is_ours(frame)) frame <- frame - 1
  call <- NULL
  while (frame > 0) {
    if (is_ours(frame)) call <- sys.call(frame)
    frame <- min(parents[frame], frame - 1) # a function that C calls is its own parent
  }
  call
}

# Further arguments become fields of the error.
abort <- function(kind, message, ...) {
  classes <- c(paste0("gmmkl_error_", kind), "gmmkl_error")
  stop(errorCondition(message, ..., class = classes, call = user_call()))
}

# The kind "note" tells of something that was done as the user would wish, so it is a message.
warn <- function(kinds, messages) {
  for (i in seq_along(kinds)) {
    if (kinds[i] == "note") {
      note <- simpleMessage(paste0(messages[i], "\n"), user_call())
      message(structure(note, class = c("gmmkl_note", class(note))))
    } else {
      classes <- c(paste0("gmmkl_warning_", kinds[i]), "gmmkl_warning")
      warning(warningCondition(messages[i], class = classes, call = user_call()))
    }
  }
}

# Raises '"<label>" must be <wanted>, not <found>'.
refuse <- function(label, wanted, x, kind = "argument", found = describe(x)) {
  abort(kind, paste0(quoted(label), " must be ", wanted, ", not ", found))
}

# What R's and broom's own functions pass to any method of a generic.
usual_arguments <- list(
  print = c("digits", "quote", "na.print", "print.gap", "right", "max", "width", "useSource"),
  tidy = c("conf.int", "conf.level"), nobs = "use.fallback", coef = "complete", vcov = "complete",
  logLik = "REML"
)

# Methods must take `...`, which would otherwise swallow a misspelt argument.
refuse_dots <- function(...) {
  if (...length() == 0) return(invisible())
  method <- parent.frame()
  names <- ...names() %||% ""
  name <- utils::head(setdiff(names, usual_arguments[[method$.Generic %||% "none"]]), 1)
  level <- if ("conf.level" %in% names && is.list(method$x)) method$x[["level"]]
  if (!is.null(level) && !isTRUE(all.equal(list(...)$conf.level, level))) {
    refuse("conf.level", paste0(level, ", the level that was computed"), list(...)$conf.level)
  }
  if (length(name) == 0) return(invisible())
  if (is.na(name) || !nzchar(name)) abort("argument", "there are too many unnamed arguments")
  abort("argument", paste("there is no argument", quoted(name)))
}

quoted <- function(text) paste0("\"", text, "\"")

counted <- function(n, noun) {
  paste0(format(n, big.mark = ",", scientific = FALSE), " ", noun, if (n != 1) "s")
}

is_string <- function(x) is.character(x) && length(x) == 1 && !is.na(x)

is_number <- function(x) is.numeric(x) && length(x) == 1 && !is.na(x)

`%||%` <- function(x, otherwise) if (is.null(x)) otherwise else x

# What a value is, in words that can follow "not" or "is".
describe <- function(x) {
  if (is.null(x)) return("NULL")
  if (is.factor(x)) return("a factor")
  if (is.data.frame(x)) return("a data frame")
  if (is.function(x)) return("a function")
  if (is.object(x) && !inherits(x, "AsIs")) return(paste("an object of class", quoted(class(x)[1])))
  switch(typeof(x),
    logical = , integer = , double = describe_numbers(x),
    character = describe_text(x),
    complex = "complex numbers",
    list = "a list",
    paste("an object of type", quoted(typeof(x)))
  )
}

describe_numbers <- function(x) {
  if (length(dim(x)) > 1) {
    return(paste("a", paste(dim(x), collapse = " x "), if (is.matrix(x)) "matrix" else "array"))
  }
  if (length(x) == 1) format(unclass(x), digits = 15) else counted(length(x), "number")
}

describe_text <- function(x) {
  if (length(x) == 1) return(if (is.na(x)) "NA" else quoted(strtrim(encodeString(x), 60)))
  if (is.matrix(x)) "a matrix of text" else if (anyNA(x)) "text with missing values" else "text"
}
