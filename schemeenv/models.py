from episodes.models import Episode


class Interview(Episode):
    """The scheme desk's episodes, for its page in the admin."""

    class Meta:
        proxy = True
