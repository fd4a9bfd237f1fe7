"""Plot accuracy against raw-text speed."""

from pathlib import Path

from matplotlib.figure import Figure


def plot(rows: dict[str, dict[str, float]], path: Path) -> None:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for title, row in rows.items():
        if "exact_f1" in row:
            point = (row["raw"], row["exact_f1"])
            axes.scatter(*point, s=60, color="#0b6bcb" if "event_nugget" in title else "#777777")
            axes.annotate(title, point, xytext=(0, 8), textcoords="offset points", ha="center")
    axes.axvline(rows["RoBERTa-base"]["raw"], color="#777777", linestyle=":")
    axes.text(rows["RoBERTa-base"]["raw"], 0.03, " speed of RoBERTa-base", transform=axes.get_xaxis_transform())
    axes.set(xscale="log", xlabel="Words a second, raw text to result, one core", ylabel="Exact F1, CASIE split 1 test")
    axes.margins(x=0.12, y=0.2)
    axes.spines[["top", "right"]].set_visible(False)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=110)
