"""What every game stands on: files, names, data sources, the cache and Stan."""
