from contextlib import contextmanager

import pytest
from arcade import key

from kinesuit.clinic.store import Store
from kinesuit.clinic.store.last_player import last_player
from kinesuit.errors import KinesuitError
from kinesuit.ui.screen import Screen
from kinesuit.ui.screens.menu import Activity, MenuScreen
from kinesuit.ui.screens.players import PlayersScreen

PLAYER_BUTTON, DELETE_BUTTON, CONFIRM_BUTTON = (200, 632), (500, 604), (800, 454)


@pytest.fixture
def log():
    return []


@pytest.fixture
def menu(window, log):
    @contextmanager
    def game(player):
        log.append(("opened", player and player.name))
        yield Screen(window)
        log.append("closed")

    def broken(_):
        raise KinesuitError("The port is busy.")

    screen = MenuScreen(window, Store(), [Activity("Game", "", game), Activity("Broken", "", broken)], "")
    window.open(screen)
    return screen


def test_a_game_is_opened_by_key_and_released_when_left(window, menu, user, log):
    user.do("key", "Return", until=lambda: log == [("opened", None)])
    user.do("key", "Escape", until=lambda: log[-1] == "closed")
    assert window.top is menu


def test_a_game_that_cannot_start_leaves_the_menu_open_with_the_reason(window, menu, user):
    user.point(200, 460)
    user.do("click", 1, until=lambda: menu.problem == "The port is busy.")
    assert window.top is menu


def test_down_and_enter_within_one_frame_open_the_second_game(window, menu, log):
    window.on_text_motion(key.DOWN)
    window.on_key_press(key.ENTER, 0)
    for _ in range(3):
        window.on_draw()
        window.on_update(0)
    assert (log, menu.problem) == ([], "The port is busy.")


def test_a_player_is_added_remembered_played_as_and_deleted(window, menu, user, log):
    def click(place, until):
        user.point(*place)
        user.do("click", 1, until=until)

    Store().players.add("Abe")
    click(PLAYER_BUTTON, lambda: isinstance(window.top, PlayersScreen))
    user.do("key", "Tab", until=lambda: window.top.controls.typing)
    user.do("type", "Zoe <b>\r", until=lambda: menu.player and menu.player.name == "Zoe <b>")
    assert last_player(Store()).name == "Zoe <b>"

    click((200, 200), lambda: log == [("opened", "Zoe <b>")])
    user.do("key", "Escape", until=lambda: window.top is menu)
    click(PLAYER_BUTTON, lambda: isinstance(window.top, PlayersScreen))
    click(DELETE_BUTTON, lambda: not isinstance(window.top, PlayersScreen))
    assert len(Store().players.all()) == 2
    click(CONFIRM_BUTTON, lambda: menu.player is None)
    assert [player.name for player in Store().players.all()] == ["Abe"]
