"""Makes the same calls on `pygame.mixer` or the stand-in, in real time, and prints what they give.

It never calls `update`. It waits for things to end instead of timing them, so a busy machine
changes nothing.
"""

import copy
import io
import json
import sys
import time
from pathlib import Path

import numpy as np
import pygame

if sys.argv[1] == "oomph":
    from oomph.engines.pygame import mixer
else:
    from pygame import mixer

music = mixer.music
ENDED, MUSIC_ENDED = pygame.USEREVENT + 1, pygame.USEREVENT + 2
results = {}


def plain(value):
    if isinstance(value, mixer.Channel):
        return f"channel {value.id}"
    if isinstance(value, mixer.Sound):
        return f"{type(value).__name__} of {value.get_length():.3f} s"
    if isinstance(value, tuple | list):
        return [plain(item) for item in value]
    return round(value, 4) if isinstance(value, float) else repr(value)


def note(name, *values):
    assert name not in results
    results[name] = plain(values)


def outcome(call, *arguments, **keywords):
    try:
        return call(*arguments, **keywords)
    except Exception as error:
        return type(error).__name__


def events():
    return [(event.type, event.dict) for event in pygame.event.get([ENDED, MUSIC_ENDED])]


def next_events(count=1):
    """Waits without touching the mixer."""
    found, deadline = [], time.monotonic() + 10
    while len(found) < count and time.monotonic() < deadline:
        time.sleep(0.005)
        found += events()
    return found


class Louder(mixer.Sound):
    def __init__(self, file, name):
        super().__init__(file)
        self.name = name


note("before init", mixer.get_init(), mixer.get_busy(), music.get_endevent())
for call in mixer.get_num_channels, mixer.stop, mixer.find_channel, music.get_busy, music.play:
    note(f"{call.__name__} before init", outcome(call))
note("sounds before init", outcome(mixer.Sound, "short.wav"), outcome(mixer.Channel, 0))
note("wrong settings", outcome(mixer.init, size=7), outcome(mixer.init, devicename="no such"))
for size in 8, -8, 16, -16, 32:
    mixer.init(22_050, size, 1)
    sound = mixer.Sound(buffer=bytes(range(1, 17)))
    note(f"size {size}", mixer.get_init(), sound.get_length() * 22_050, sound.get_raw())
    note(f"silence of size {size}", mixer.Sound("silence.wav").get_raw()[:8])
    mixer.quit()
mixer.pre_init(48_000, channels=1)
mixer.init()
mixer.init(8_000)
note("pre_init", mixer.get_init(), mixer.quit(), mixer.get_init())

mixer.pre_init(44_100, -16, 2)
pygame.init()
mixer.init()
short, long = mixer.Sound("short.wav"), mixer.Sound(Path("long.ogg"))
data = Path("short.wav").read_bytes()
note("sources", short, long, mixer.Sound(io.BytesIO(data)), mixer.Sound(file="long.ogg"))
note("more sources", mixer.Sound(b"short.wav"), mixer.Sound(bytes(44_100)), mixer.Sound(short))
note("raw", short.get_raw(), bytes(short) == short.get_raw(), np.array(short).shape)
note("raw at another rate", len(mixer.Sound("silence.wav").get_raw()))
note("empty", mixer.Sound(buffer=b""), mixer.Sound(buffer=b"").play())
for kind in "i2", "u2", "i4", "i1", "u1":
    note(f"array of {kind}", mixer.Sound(array=np.array([[1, 99], [0, 7]], kind)).get_raw())
note("wrong sources", [outcome(mixer.Sound, each) for each in ("gone.wav", "text.wav", 3)])
note("wrong keywords", [outcome(mixer.Sound, **each) for each in ({}, {"x": 1}, {"buffer": "x"})])
arrays = np.zeros(9, "i2"), np.zeros((9, 3), "i2"), [1, 2]
note("wrong arrays", [outcome(mixer.Sound, array=each) for each in arrays])
note("volumes", [(long.set_volume(each), long.get_volume()) for each in (0.1, -1, 3, 0.5)])
note("copies", copy.copy(long).get_volume(), copy.copy(Louder("short.wav", "name")))

note("channels", mixer.get_num_channels(), outcome(mixer.Channel, 8), outcome(mixer.Channel, -1))
note("full", [long.play() for _ in range(9)], long.get_num_channels(), mixer.find_channel())
note("stop a sound", mixer.get_busy(), long.stop(), mixer.get_busy(), long.get_num_channels())
note("reserved", mixer.set_reserved(2), long.play(), mixer.find_channel(), mixer.set_reserved(99))
note("all reserved", long.play(), mixer.set_reserved(0), mixer.stop(), mixer.set_num_channels(2))
for index in 1, 0:
    mixer.Channel(index).play(long)
    time.sleep(0.02)
note("forced", mixer.find_channel(), mixer.find_channel(force=True))
last = mixer.Channel(1)
last.set_endevent(ENDED)
note("truncated", mixer.set_num_channels(1), events(), last.get_busy(), mixer.set_num_channels(8))

channel = mixer.Channel(0)
note("kept", channel.set_volume(0.3), channel.play(long), channel.get_volume(), channel.stop())
note("reset", long.play(), channel.get_volume(), channel.get_sound() is long)
note("sides", channel.set_volume(0.5), channel.set_volume(0.2, 0.9), channel.get_volume())
note("wrong calls", outcome(channel.play, 3), outcome(channel.queue, 3), outcome(long.play, 1.5))
note("too far", outcome(channel.set_source_location, 0, 300))
note("end event", channel.get_endevent(), channel.set_endevent(ENDED), channel.get_endevent())
note("replaced", channel.play(long), events(), channel.stop(), events(), channel.stop(), events())
note(
    "natural end",
    channel.play(short, 2, fade_ms=20),
    next_events(),
    channel.get_busy(),
    channel.get_sound(),
)
note("maxtime", channel.play(long, -1, 50), next_events(), channel.get_busy())
channel.play(long, loops=-1)
note("fadeout", channel.fadeout(300), channel.get_busy(), next_events(), mixer.get_busy())
note("queue when idle", channel.queue(long), channel.get_sound(), channel.get_queue())
note("queue", channel.queue(long), channel.queue(short), channel.get_queue(), mixer.fadeout(20))
note("after the queue", next_events(2), channel.get_busy(), channel.get_queue())
channel.play(long, maxtime=400)
note("paused", mixer.pause(), time.sleep(0.5), channel.get_busy(), events())
note("unpaused", mixer.unpause(), next_events(), channel.set_endevent(), channel.get_endevent())

note("no music", outcome(music.play), outcome(music.get_metadata), music.get_pos())
note("wrong music", outcome(music.load, "gone.ogg"), outcome(music.load, "text.wav"))
note("load", music.set_volume(0.5), music.load("long.ogg"), music.get_volume(), music.get_busy())
note("metadata", music.get_metadata(), music.get_metadata("short.wav"), outcome(music.set_pos, 1))
music.set_endevent(MUSIC_ENDED)
note("restart", music.play(), music.play(), music.get_busy(), mixer.get_busy(), events())
note("pause music", music.pause(), music.get_busy(), music.unpause(), music.get_busy())
note("stop music", music.stop(), events(), music.get_busy(), music.stop(), events())
note("start", music.play(start=19.9), next_events(), music.get_busy())
note("set_pos", music.play(), music.set_pos(19.5), 0 <= music.get_pos() < 9_000, next_events())
music.play(start=19.9)
music.queue(io.BytesIO(data), "wav")
note("queue music", next_events(2), music.get_busy())
note("queued is loaded", music.play(2), next_events(), music.get_busy())
note("fade music", music.play(-1), music.queue("long.ogg"), music.fadeout(50), next_events())
note("queue dropped", music.get_busy(), music.play(-1), music.load("long.ogg"), music.get_busy())
note("unload", music.play(), music.unload(), music.get_busy(), outcome(music.play), events())
for loops in 0, 1, 2:
    music.load("short.wav")
    note(f"loops {loops}", music.play(loops), next_events(), music.get_busy())
music.load("long.ogg")
note("load in a fade", music.play(), music.fadeout(50), music.load("long.ogg"), events())
note("play in a fade", music.play(), music.fadeout(900), music.play(), events(), music.stop())
for name in "cut.flac", "song.mod":  # an empty file can crash pygame's own Sound
    note(name, mixer.Sound(name), mixer.Sound(name).play() is None, mixer.stop())
note("module", music.load("song.mod"), music.play(), music.get_busy(), music.get_metadata())
note("quit", pygame.quit(), mixer.get_init(), outcome(mixer.get_num_channels))
print(json.dumps(results))
