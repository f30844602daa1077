"""How marks fit together: the layout tree, the engines and the live formula."""
