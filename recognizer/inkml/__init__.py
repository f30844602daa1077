"""Reading and writing W3C InkML."""
