"""Read the project: its contents, its pages, and their cells, numbers and formulas."""
