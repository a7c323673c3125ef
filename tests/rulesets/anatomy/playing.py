"""Lines and checks for the Ogre's fight with Feodor."""

UNHURT = {"move": "1", "attack_penalty": 0, "can_attack": True, "bleeding": None, "wounds": []}

# Slashing rows against a humanoid, as a location and an effect.
GRAZED_BELLY = (5, 81)  # minor bleeding
OPENED_FLANK = (5, 95)  # major bleeding
GUSHING_BELLY = (5, 96)  # severe bleeding
LOST_LEG = (1, 100)  # severe bleeding, from a limb
RUINED_ARM = (9, 99)


def critical(location, effect, dice="damage=1"):
    return f"attack Ogre Feodor hit=20 confirm=19 save=2 location={location} effect={effect} {dice}"


def fumble(effect, dice=""):
    return f"attack Feodor Ogre hit=1 confirm=2 effect={effect} {dice}"


def end_round(fight, dice=""):
    while fight.active != fight.order[-1]:
        fight.play("next")
    return fight.play(f"next {dice}")


def has(fight, name="Feodor", /, **figures):
    assert {key: fight[name][key] for key in figures} == figures


def effects(fight, name="Feodor"):
    return [effect.lower() for effect in fight.effects(name)]
