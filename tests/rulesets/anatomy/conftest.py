import pytest

pytest.register_assert_rewrite("tests.rulesets.anatomy.playing")


@pytest.fixture
def fight(given):
    """Round 1, with the Ogre to act. The arguments change Feodor's figures and the Ogre's."""

    def fight(feodor="", ogre=""):
        given_ = given("""
            add Ogre hp=60 ac=5 thac0=15 save=13 dmg=1d8 type=slashing init=1
            add Feodor pc hp=40 ac=3 thac0=18 save=14 dex=12 dmg=1d8+2 type=slashing init=5
            add Mira pc hp=30 ac=7 save=14 int=12 wis=14 init=9
        """)
        for name, fields in (("Feodor", feodor), ("Ogre", ogre)):
            given_.play(f"set {name} {fields}" if fields else "")
        return given_.play("start")

    return fight
