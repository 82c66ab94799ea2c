ENTRY(draw, 7)
ENTRY(discriminate, 5)
