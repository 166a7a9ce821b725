"""Colours that colour-blind readers can tell apart."""

# Okabe and Ito's eight, with the pale yellow and the black last, then two of Paul Tol's.
COLOURS = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00"),
    *("#56B4E9", "#F0E442", "#000000", "#882255", "#999933"),
)
NOISE = "#B8B8B8"
MARKERS = ("o", "s", "^", "D", "v", "P", "X")


def cluster_style(cluster: int) -> tuple[str, str]:
    """Return a colour and a marker. Their cycles differ, so both help, also in grey print."""
    if cluster == 0:
        return NOISE, "o"
    return COLOURS[(cluster - 1) % len(COLOURS)], MARKERS[(cluster - 1) % len(MARKERS)]
