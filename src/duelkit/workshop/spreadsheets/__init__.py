"""Exports a pack's tables to spreadsheets, and imports the changes that are made to them.

`exporting` and `importing` are the two entry points. `layout` says how a table becomes rows and columns. `formats`
reads and writes files, through `csv_files` and `workbooks`. On the way in, `headings` works out what each column is,
and `cells` and `numbers` read its values, with `value_schemas` to say what may go there.
"""
