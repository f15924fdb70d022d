"""The one way that a chapter shows a figure or a table, ready to download and cite."""
