"""Time and memory to compile one very large function, against stock's."""

from collections.abc import Callable, Iterator
from itertools import product

from harness import Command, Run, Setup, measure, print_table

SIZES = (1000, 3000, 10000)
LEVELS = ("-O0", "-O2")
# Stock itself is quadratic on some shapes. A row ends once it takes this long.
PATIENCE_SECONDS = 2
STOCK = ("-fprofile-instr-generate", "-fcoverage-mapping")


def calls(size: int) -> Iterator[str]:
    yield from (f"h({i});" for i in range(size))


def ifs_in_loop(size: int) -> Iterator[str]:
    yield "extern volatile int v;\nwhile (v) {"
    yield from (f"if (v == {i})\n  v = {7 * i};" for i in range(size))
    yield "}"


def switch(size: int) -> Iterator[str]:
    yield "switch (g(0)) {"
    yield from (f"case {i}:\n  h({i});\n  break;" for i in range(size))
    yield "}"


def x_macro(size: int) -> Iterator[str]:
    yield "#define LIST(X) " + " \\\n".join(f"X({i})" for i in range(size))
    yield "#define CASE(i) case i: h(i); break;"
    yield "switch (g(0)) {\n  LIST(CASE)\n}"


def else_if(size: int) -> Iterator[str]:
    yield "if (g(-1))\n  h(-1);"
    yield from (f"else if (g({i}))\n  h({i});" for i in range(size))


def computed_gotos(size: int) -> Iterator[str]:
    yield "static void *labels[] = {" + ", ".join(f"&&l{i}" for i in range(size)) + ", &&end};"
    yield "goto *labels[g(-1)];"
    yield from (f"l{i}:\n  h({i});\n  goto *labels[g({i})];" for i in range(size))
    yield "end:;"


def cleanups(size: int) -> Iterator[str]:
    for i in range(size):
        yield f"{{\n  Guard guard;\n  if (g({i}))\n    return;\n  h({i});\n}}"


SHAPES: dict[str, Callable[[int], Iterator[str]]] = {
    "Calls in a row": calls,
    "Ifs in a loop": ifs_in_loop,
    "A switch": switch,
    "A switch from an X macro": x_macro,
    "An else-if chain": else_if,
    "Computed gotos": computed_gotos,
    "Clean-ups": cleanups,
}


def best_of(repeats: int, command: Command) -> Run:
    """Long runs are steady enough by themselves."""
    runs = [measure(command)]
    while len(runs) < repeats and runs[0].cpu_seconds < 2:
        runs.append(measure(command))
    return min(runs, key=lambda run: run.cpu_seconds)


def compare(setup: Setup, shape: str, size: int, level: str, repeats: int) -> tuple[Run, Run]:
    source = setup.work / "large.cpp"
    heading = "int g(int);\nvoid h(int);\nstruct Guard { ~Guard(); };\nvoid f() {"
    source.write_text("\n".join([heading, *SHAPES[shape](size), "}\n"]))
    # Clang itself recurses for each else-if.
    clang: Command = ["prlimit", f"--stack={1 << 30}", setup.llvm_bin / "clang", "-w", level]
    stock, ours = (
        best_of(repeats, [*clang, *flags, "-c", source, "-o", source.with_suffix(".o")])
        for flags in (STOCK, setup.flags("--compile"))
    )
    return stock, ours


def run(setup: Setup, repeats: int) -> None:
    rows = [["", *(f"{size:,}" for size in SIZES)]]
    for shape, level in product(SHAPES, LEVELS):
        cells = [""] * len(SIZES)
        for column, size in enumerate(SIZES):
            stock, ours = compare(setup, shape, size, level, repeats)
            time = ours.cpu_seconds / stock.cpu_seconds
            memory = ours.peak_megabytes / stock.peak_megabytes
            cells[column] = f"{time:.1f}, {memory:.1f} ({stock.cpu_seconds:.2f} s)"
            if stock.cpu_seconds > PATIENCE_SECONDS:
                break
        rows.append([f"{shape}, {level}", *cells])
    print_table("One large function: time and memory against stock's, and stock's time", rows)
