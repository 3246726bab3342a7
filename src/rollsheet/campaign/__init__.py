"""The campaign folder on disk: character files, `campaign.toml` and packs."""
