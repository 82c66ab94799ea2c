  {GK_COMPLETIONS, IMPUTE, "draws", "NumDraws", GK_WHOLE, .most = 1e5, NUMBER(0)},
  {GK_METHOD, REDUCE, "method", "Method", GK_WORD, CHOICES("merge", "kl"), WORD("merge")},
  {GK_PRUNE, REDUCE, "prune", "Prune", GK_REAL, .most = 1, NUMBER(0)},
