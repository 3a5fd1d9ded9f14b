"""The browser back end. `host` runs in Pyodide, and `page/` paints its draw lists."""
