"""The responses that every Feel knows by name, and their synthesised sounds."""
