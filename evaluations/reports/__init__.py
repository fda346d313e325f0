"""Report bundles. Nothing here needs Django or a database."""
