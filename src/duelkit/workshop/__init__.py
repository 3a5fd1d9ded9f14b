"""A designer's tools: new packs, edits that keep comments, spreadsheets, bundles, the schema and advice."""
