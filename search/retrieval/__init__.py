"""Finding passages for one member."""
