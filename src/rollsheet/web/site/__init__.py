"""The workshop as a static site: what writes it, and the host that runs it in a browser."""
