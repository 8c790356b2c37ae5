"""Pages as a browser showed them: their elements' boxes, and their visual blocks."""
