"""The appliance: pen input, screens and the command line."""
