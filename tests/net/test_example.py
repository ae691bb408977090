import subprocess
import sys

from support.needs import ROOT


def test_one_command_runs_a_server_and_two_players_who_each_see_every_hit_once():
    command = [sys.executable, ROOT / "examples/network/play.py", "--autoplay"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stderr
    for player in (1, 2):
        assert f"Player {player} saw 8 responses, 3 predicted" in result.stdout
        assert f"Player {player} left with 1" in result.stdout
