"""The accuracy and speed of `extract` on labelled pages."""
