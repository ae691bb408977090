import pyglet

from oomph.engines.pyglet import attach

window, world = pyglet.window.Window(960, 540), pyglet.graphics.Batch()
crates = [
    pyglet.shapes.Rectangle(x, 230, 80, 80, (70, 130, 180), batch=world)
    for x in range(80, 900, 180)
]
hud = pyglet.text.Label("Click a crate, or beside one", x=16, y=16)
feel = attach(window)


@window.event
def on_mouse_press(x, y, button, modifiers):
    crate = next((crate for crate in crates if (x, y) in crate), None)
    feel.play("critical" if crate else "explosion", target=crate, at=(x, y))


def update(dt):
    dt = feel.update(dt)  # move the world by dt: it is 0 in a hit stop


@window.event
def on_draw():
    window.clear()
    with feel.drawing():
        world.draw()
    hud.draw()


pyglet.clock.schedule_interval(update, 1 / 60)
pyglet.app.run()
