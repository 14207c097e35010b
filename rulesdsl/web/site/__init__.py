"""The published site: the workbench's page as static files, with the engine run in the browser by Pyodide.

`engine.py` and `static/` run in the browser. The other modules write the site.
"""
