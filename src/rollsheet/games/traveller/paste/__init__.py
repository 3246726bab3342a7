"""What the shared readers in `core/reading/` need to know of Traveller, and its Foundry actors."""
