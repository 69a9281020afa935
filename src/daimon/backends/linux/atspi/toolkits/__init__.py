"""How each toolkit departs from AT-SPI as specified: one module each, over `default.Toolkit`."""
