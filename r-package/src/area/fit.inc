ENTRY(fit, 2)
ENTRY(fit_groups, 5)
