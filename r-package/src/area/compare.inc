ENTRY(compare, 4)
