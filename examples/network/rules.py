"""What the server and the players agree on."""

import oomph

SIZE = (600, 400)
CRATES = {"west": (150, 130), "east": (450, 130), "south": (300, 290)}
HITS_TO_BREAK = 3


def register(feel: oomph.Feel) -> None:
    # A hit must answer the click at once, so the player plays it ahead of the server.
    feel.register("hit", feel.response("hit").replace(replication="predicted"))
    # Only the server knows when a crate breaks.
    feel.register("explosion", feel.response("explosion").replace(replication="server"))
