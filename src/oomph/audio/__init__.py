"""The audio engine. Python decides what plays; the C mixer keeps time.

Start at `audio`, the front door, and follow `Audio.play` down. Imports point down this list.

- `controls`: the rest of the front door, one module to a subject. `diagnostics`: what it reports.
- `sections`: its part of a data file. `parts`: what an `Audio` is made of.
- `soundtrack`: music, layers, dialogue and soundscapes.
- `voice_factory`: turns the options of a play into a voice.
- `events` and `handle`: what the game is told of a voice, and its hold on one.
- `voice_controls`: makes a voice follow parameters and reloads.
- `spatial`: where things are, and what the listener hears of them.
- `playback`: the voices that are playing.
- `sounds`: what can be played.
- `mixing`: the connection to the C mixer, and its buses.
- `device`: the output.
"""
