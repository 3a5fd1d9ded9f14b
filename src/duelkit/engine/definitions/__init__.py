"""What a designer writes, as frozen data.

The fields of these classes are the keys of a pack. `workshop/glossary.toml` explains every one in full, and the
reference in docs/ is generated from it.
"""
