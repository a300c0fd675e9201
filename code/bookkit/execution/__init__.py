"""Run the pages, and keep their results for as long as nothing that they read has changed."""
