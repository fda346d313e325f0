from episodes.models import Episode


class Call(Episode):
    """The bank desk's episodes, for its page in the admin."""

    class Meta:
        proxy = True
