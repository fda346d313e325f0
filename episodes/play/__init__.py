"""The play service: the one way from any route or worker to a desk. Start at `service.play`."""
