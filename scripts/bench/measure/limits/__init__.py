"""The trials of Muster alone. `command` lists them."""
