"""The workshop: a local web app on a campaign folder."""
