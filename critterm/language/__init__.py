"""The command language: a line of text in, a resolved command out."""
