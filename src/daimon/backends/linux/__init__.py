"""Linux: a display back end, with accessibility, OCR and launching shared between them."""
