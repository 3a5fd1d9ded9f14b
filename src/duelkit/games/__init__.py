"""The bundled games. Each is a pack of TOML files, with a plugin for whatever the pack format cannot express."""
