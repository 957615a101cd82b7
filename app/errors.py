"""The one error that pages, the API and the commands show to people."""


class SegueError(Exception):
    """A failure with a cause that its reader can act on.

    `code` is a stable snake_case name for programs. `message` names the cause and the next step.
    `status` is the HTTP status: a 4xx, or 503 when waiting may help.
    """

    def __init__(self, code: str, message: str, status: int = 400) -> None:
        super().__init__(code, message, status)
        self.code = code
        self.message = message
        self.status = status

    def __str__(self) -> str:
        return self.message
