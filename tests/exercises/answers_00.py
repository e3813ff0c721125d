"""Other right answers, and typical wrong ones with the mistake that must be named."""

from tests.support import edited

RIGHT = {
    "towards": [
        """
        def towards(me, gem):
            if me[1] != gem[1]:
                return ["up", "down"][gem[1] > me[1]]
            return ["left", "right"][gem[0] > me[0]]
        """
    ],
    "in_the_garden": ["in_the_garden = ' Wins'"],
}

WRONG = {
    "towards": [
        ("y is upside down", edited("towards", "gem_y > y", "gem_y < y")),
        (
            "left and right are swapped",
            edited("towards", '"right"', '"R"', '"left"', '"right"', '"R"', '"left"'),
        ),
        ("steps along the wrong axis", edited("towards", "gem_x < x", "gem_x <= x")),
        ("returns nothing", edited("towards", 'return "right"', 'return print("right")')),
        ("not one of the four words", edited("towards", '"right"', '"Right"')),
    ]
}
