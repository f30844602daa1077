"""What the marks are: ink, InkML, preprocessing and symbol recognition."""
