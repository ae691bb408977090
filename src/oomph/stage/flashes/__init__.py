"""Keeps what oomph draws to three large flashes a second, as WCAG 2.3.1 counts them.

`limit.py` decides what may show, and `births.py` and `lights.py` how large new bursts and lights
may be. The other modules say how each kind of effect is drawn for measuring, and how it can go part
of the way. The counting is in native/flashes/.
"""
