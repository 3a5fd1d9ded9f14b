"""A designer's tools: new packs, bundles, checks, edits that keep comments, spreadsheets, catalogues and the schema."""
