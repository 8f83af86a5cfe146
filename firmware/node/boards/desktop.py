"""What the two boards that are really desktop processes share."""

from boards.files import FileBoard


class DesktopBoard(FileBoard):
    host_gone = False

    def __init__(self, storage_folder: str) -> None:
        self.storage_folder = storage_folder

    def idle(self) -> None:
        """Sleep for a few milliseconds, or less if input arrives."""
        raise NotImplementedError
