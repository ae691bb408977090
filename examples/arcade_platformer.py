"""A small platformer. Run with the arrow keys, jump with space, and land on the slimes."""

import arcade

from oomph import handlers
from oomph.engines.arcade import attach

IMAGES = ":resources:images"


class Game(arcade.Window):
    def __init__(self):
        super().__init__(960, 540, "oomph in arcade")
        self.camera, self.ground, self.slimes, self.heroes = (
            arcade.Camera2D(),
            *(arcade.SpriteList() for _ in range(3)),
        )
        for x in range(32, 2560, 64):
            self.ground.append(arcade.Sprite(f"{IMAGES}/tiles/grassMid.png", 0.5, x, 32))
        for x in range(500, 2400, 300):
            self.slimes.append(arcade.Sprite(f"{IMAGES}/enemies/slimeBlue.png", 0.6, x, 102))
        self.hero = arcade.Sprite(
            f"{IMAGES}/animated_characters/robot/robot_idle.png", 0.8, 500, 400
        )
        self.heroes.append(self.hero)
        self.physics = arcade.PhysicsEnginePlatformer(
            self.hero, walls=self.ground, gravity_constant=0.9
        )
        self.points = 0
        self.score = arcade.Text("0", 40, 490, font_size=28, bold=True, anchor_x="center")
        self.feel = attach(self)
        self.follow = self.feel.follow(self.hero, look_ahead=0.3, bounds=((0, 0), (2560, 540)))

    def on_key_press(self, key, modifiers):
        if key == arcade.key.SPACE and self.physics.can_jump():
            self.hero.change_y = 16
        elif key in (arcade.key.LEFT, arcade.key.RIGHT):
            self.hero.change_x = 6 if key == arcade.key.RIGHT else -6

    def on_key_release(self, key, modifiers):
        if key in (arcade.key.LEFT, arcade.key.RIGHT):
            self.hero.change_x = 0

    def on_update(self, delta_time):
        self.feel.update(delta_time)
        for _ in range(self.feel.steps(60)):
            self.physics.update()
            self.stomp()

    def stomp(self):
        if self.hero.change_y < 0:
            for slime in arcade.check_for_collision_with_list(self.hero, self.slimes):
                self.feel.play("heavy_hit", target=slime, source=self.hero)
                slime.kill()
                self.hero.change_y = 13
                self.points += 100
                self.score.text = str(self.points)
                self.feel.play(handlers.ScalePunch(), target=self.score)

    def on_draw(self):
        self.clear(arcade.color.CORNFLOWER_BLUE)
        self.camera.position, self.camera.zoom = self.follow.position, self.follow.zoom
        with self.feel.drawing(self.camera):
            self.ground.draw()
            self.feel.draw_behind()
            self.slimes.draw()
            self.heroes.draw()
        self.score.draw()


if __name__ == "__main__":
    Game().run()
