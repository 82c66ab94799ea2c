#' @export
vcov.gmmkl <- function(object, ...) {
  abort("argument", paste("the parameters of a mixture have no standard errors here;",
                          "its components' covariances are in $covariances"))
}

#' @export
confint.gmmkl <- function(object, parm, level = 0.95, ...) vcov.gmmkl(object)
