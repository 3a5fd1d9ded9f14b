"""Small helpers that every layer may use: translation, wording, shell quoting and optional libraries."""
