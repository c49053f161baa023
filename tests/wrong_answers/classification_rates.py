import numpy as np


def named(tpr, fpr):
    return {"TPR": tpr, "FNR": 1 - tpr, "FPR": fpr, "TNR": 1 - fpr}


def cells_of_the_table(s, f, p):
    return {"TPR": s * p, "FNR": (1 - s) * p, "FPR": f * (1 - p), "TNR": (1 - f) * (1 - p)}


def means_over_everyone(y, y_hat):
    cells = {"TPR": (1, 1), "FNR": (1, 0), "FPR": (0, 1), "TNR": (0, 0)}
    return {name: np.mean((y == a) & (y_hat == b)) for name, (a, b) in cells.items()}


def crossed(tpr, fpr):
    return {"TPR": tpr, "FNR": 1 - fpr, "FPR": fpr, "TNR": 1 - tpr}


WRONG = {
    "rate_summary": [
        lambda s, f, prevalence: named(s * prevalence, f * (1 - prevalence)),  # of everyone
        lambda s, f, prevalence: named(0.8, 0.05),  # ignores its arguments
    ],
    "chance_infected": [0.95],
    "break_even": [(1, 1), (1 / 24, 1 / 24), (25, 25)],
    "observed_rates": [lambda y, y_hat: named(np.mean(y * y_hat), np.mean((1 - y) * y_hat))],
}
HINTED = {
    "rate_summary": {
        "shares of everyone": cells_of_the_table,
        "are swapped": lambda s, f, prevalence: crossed(s, f),
    },
    "chance_infected": {
        "Reverse the condition": 0.8,
        "share of the whole town": 0.04 * 0.8,
        "Only the uninfected": 0.39,
    },
    "mistakes": {
        "from the uninfected": {"current": (500, 80), "cautious": (0, 100), "eager": (1000, 60)},
        "wrong way round": {"current": (80, 480), "cautious": (100, 0), "eager": (60, 960)},
    },
    "observed_rates": {
        "shares of everyone": means_over_everyone,
        "are swapped": lambda y, y_hat: crossed(y_hat[y == 1].mean(), y_hat[y == 0].mean()),
        "by their result": lambda y, y_hat: named(y[y_hat == 1].mean(), y[y_hat == 0].mean()),
    },
}
