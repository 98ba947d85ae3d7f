def pytest_collectstart(collector):
    """Notebooks pin the plain text of a table, so nbval is to pass over its HTML."""
    if collector.path.suffix == ".ipynb":
        collector.skip_compare += ("text/html",)
