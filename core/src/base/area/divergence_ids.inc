  GK_WRT,
