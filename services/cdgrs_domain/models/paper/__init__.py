"""The `paper` model: the equations of the CDGRS paper, as published."""
