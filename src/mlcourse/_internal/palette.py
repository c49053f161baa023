"""The course's colours. With no imports, they serve the browser's Python too."""

# Told apart by readers with any common colour blindness. Vary dash or marker as well.
COLOURS = ["#0b6aa8", "#d9730d", "#1c8a63", "#b5458d", "#6b5bb5", "#7a6a2f"]
BLUE, ORANGE, GREEN, PINK, PURPLE, OLIVE = COLOURS
INK, GREY = "#20242b", "#7d8590"

# Evenly spaced stops, from the lowest value to the highest.
RAMPS = {
    "grey": ["#000000", "#ffffff"],
    "sequential": ["#ffffff", "#b7d6e8", "#5aa2cd", BLUE, "#08304f"],
    "diverging": ["#075c99", "#72b3dc", "#ffffff", "#f5ae66", "#c75800"],
}
