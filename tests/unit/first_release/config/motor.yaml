motor:
  ceiling: L2
