class Error(Exception):
    """A command has failed, and has changed nothing. `code` is the protocol's, such as `occupied`."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"
