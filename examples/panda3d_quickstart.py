from direct.showbase.ShowBase import ShowBase

from oomph.engines.panda3d import attach

base = ShowBase()
base.disable_mouse()
base.camLens.set_fov(60)
base.camera.set_pos(0, -9, 2.5)
base.camera.look_at(0, 0, 1)
land, ball = base.loader.load_model("models/environment"), base.loader.load_model("models/smiley")
land.set_scale(0.1)
land.set_pos(-3, 17, 0)
land.reparent_to(base.render)
ball.set_z(1)
ball.reparent_to(base.render)

feel = attach(base)
base.accept("mouse1", lambda: feel.play("critical", target=ball))
base.accept("mouse3", lambda: feel.play("explosion", at=(2, 0, 0.5)))


def spin(task):
    ball.set_h(ball, 90 * feel.dt)  # feel.dt is 0 in a hit stop
    return task.cont


base.task_mgr.add(spin)
base.run()
