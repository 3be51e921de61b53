"""Finding passages for one member. Start at `service.retrieve`."""
