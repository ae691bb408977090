import pygame

from oomph.engines.pygame import attach

screen, clock = pygame.display.set_mode((960, 540)), pygame.time.Clock()
feel = attach(screen)

while not pygame.event.peek(pygame.QUIT):
    for event in pygame.event.get(exclude=pygame.QUIT):
        if event.type == pygame.MOUSEBUTTONDOWN:
            feel.play("explosion", at=event.pos)
    dt = feel.update(clock.tick(60) / 1000)  # move the world by dt: it is 0 in a hit stop
    screen.fill("midnightblue")
    for x in range(40, 960, 120):
        pygame.draw.rect(screen, "steelblue", (x, 180, 40, 180))
    feel.apply(screen)  # after the world, before the HUD
    pygame.display.flip()
