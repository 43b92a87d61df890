"""The base class of screens that hold a set-up, which the conditions and officers screens edit."""

from abc import abstractmethod

from navalsim_core import Setup
from navalsim_view.ui.menu import Menu


class SetupEditor(Menu):
    setup: Setup

    @abstractmethod
    def set_setup(self, setup: Setup) -> None: ...
