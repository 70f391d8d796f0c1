"""From a file to its grid of cells: a module for each format."""
