"""The profiles that every `Feel` knows by name."""

from oomph.responses.profile import Profile


def profiles() -> dict[str, Profile]:
    return {
        "default": Profile(),
        "cinematic": Profile(
            intensity=1.25, drama_curve=[(0, 1), (0.5, 1.8), (1, 2.2)], drama_half_life=2.0
        ),
        "performance": Profile(suppress=["post", "particles"]),
        "reduced_motion": Profile(drama_curve=[(0, 1)], suppress=["camera", "post", "time"]),
    }
