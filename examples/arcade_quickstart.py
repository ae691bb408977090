import arcade

from oomph.engines.arcade import attach


class Game(arcade.Window):
    def __init__(self):
        super().__init__(960, 540)
        self.camera, self.crates = arcade.Camera2D(), arcade.SpriteList()
        for x in range(120, 900, 180):
            self.crates.append(arcade.Sprite(":resources:images/tiles/boxCrate.png", 0.7, x, 270))
        self.hud = arcade.Text("Click a crate, or beside one", 16, 16)
        self.feel = attach(self)

    def on_mouse_press(self, x, y, button, modifiers):
        at = self.camera.unproject((x, y)).xy
        crate = next(iter(arcade.get_sprites_at_point(at, self.crates)), None)
        self.feel.play("critical" if crate else "explosion", target=crate, at=at)

    def on_update(self, delta_time):
        delta_time = self.feel.update(delta_time)  # 0 in a hit stop
        self.crates.update(delta_time)

    def on_draw(self):
        self.clear(arcade.color.DARK_SLATE_GRAY)
        with self.feel.drawing(self.camera):
            self.crates.draw()
        self.hud.draw()


Game().run()
