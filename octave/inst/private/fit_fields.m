## The members of a model file's "fit" object, the fields of a model that hold them, and the kind
## of their values. The file holds the log-likelihood, where a model holds its negative.

function fields = fit_fields ()
  rows = {"loglik",         "NegativeLogLikelihood", "a number"
          "df",             "NumParameters",         "a number"
          "n",              "NumObservations",       "a number"
          "iterations",     "NumIterations",         "a number"
          "converged",      "Converged",             "true or false"
          "collapsed",      "Collapsed",             "logical values"
          "family",         "CovarianceType",        "a string"
          "shared",         "SharedCovariance",      "true or false"
          "missing",        "NumMissing",            "a number"
          "starts",         "NumStarts",             "a number"
          "starts_at_best", "NumStartsAtBest",       "a number"
          "criterion",      "Criterion",             "a string"
          "resolution",     "Resolution",            "numbers"
          "trace",          "Trace",                 "numbers"
          "selection",      "Selection",             "a table"};
  fields = cell2struct (rows, {"key", "name", "kind"}, 2)';
endfunction
