  {GK_MEASURE, TEST, "measure", "Measure", GK_WORD, WORD("score")},
  {GK_PERMUTATIONS, TEST, "B", "NumPermutations", GK_WHOLE, .least = 1, .most = 1e6},
  {GK_PERMUTATIONS, COMPARE, "B", "NumPermutations", GK_WHOLE, .least = 1, .most = 1e6, NUMBER(999)},
  {GK_BOOTSTRAPS, LRT, "B", "NumBootstraps", GK_WHOLE, .least = 1, .most = 1e6, NUMBER(199)},
