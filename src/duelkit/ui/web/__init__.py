"""The browser back end. The Python here runs in Pyodide, and the scripts in `page/` call it through `host.Host`."""
