from ursina import Entity, Sky, Ursina, camera, color, time

from oomph.engines.ursina import attach

app = Ursina(size=(960, 540))
Sky()
Entity(model="plane", texture="grass", scale=40, y=-1)
crate = Entity(model="cube", texture="white_cube", color=color.orange, scale=1.5)
camera.position, camera.rotation_x, camera.fov = (0, 3, -14), 12, 60

feel = attach()


def input(key):
    if key == "left mouse down":
        feel.play("critical", target=crate)
    elif key == "right mouse down":
        feel.play("explosion", at=(2, 0, 0))


def update():
    crate.rotation_y += 90 * time.dt  # time.dt is 0 in a hit stop


app.run()
