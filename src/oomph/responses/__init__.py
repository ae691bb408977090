"""From a play to running handlers: intensity, channels, drama, choreography and sessions."""
