"""Speed, measured against the targets in docs/performance.md. These are not tests."""
