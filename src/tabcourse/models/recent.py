"""A memory of limited size for things that are slow to make."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import TypeVar

T = TypeVar("T")

MOST_KEPT = 64


class Recent(OrderedDict[Hashable, T]):
    def recall(self, key: Hashable, make: Callable[[], T]) -> T:
        """What was made for `key`, making it if need be. What has lain unused longest goes."""
        if key not in self:
            self[key] = make()
            if len(self) > MOST_KEPT:
                self.popitem(last=False)
        self.move_to_end(key)
        return self[key]
