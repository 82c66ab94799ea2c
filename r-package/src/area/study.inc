ENTRY(test, 5)
