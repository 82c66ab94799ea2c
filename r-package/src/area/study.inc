ENTRY(test, 7)
ENTRY(lrt, 4)
ENTRY(dist_data, 5)
