"""Searches are held to a number of steps, not to a time, so no report depends on a machine's speed."""


class OutOfSteps(Exception):
    """The question was left open."""


class Budget:
    def __init__(self, steps: int) -> None:
        self.left = steps

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise OutOfSteps
