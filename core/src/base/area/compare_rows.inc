  {GK_LEVEL, COMPARE | CONFINT, "level", "Level", GK_REAL, .least = 0.5, .most = 0.9999, NUMBER(0.95)},
