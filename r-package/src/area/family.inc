ENTRY(adapt, 5)
ENTRY(intervals, 5)
