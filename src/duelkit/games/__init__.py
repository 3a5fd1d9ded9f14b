"""The bundled games: each a pack, and only the code that is its own."""
