"""How `everprof report` scales with the number of profiles."""

import shutil

from harness import Setup, measure, output, print_table


def run(setup: Setup) -> None:
    source, program = setup.work / "report.c", setup.work / "report"
    functions = "".join(f"void f{i}(void) {{}}\n" for i in range(100))
    source.write_text(functions + "int main(void) {}\n")
    flags = setup.flags("--compile") + setup.flags("--link")
    output([setup.llvm_bin / "clang", source, *flags, "-o", program])
    profile, folder = setup.work / "one.profraw", setup.work / "profiles"
    measure([program], profile)

    rows = [["Files", "Seconds"]]
    for count in (500, 5000, 50000):
        folder.mkdir()
        for i in range(count):
            shutil.copyfile(profile, folder / f"{i}.profraw")
        seconds = measure([setup.everprof, "report", folder]).cpu_seconds
        rows.append([f"{count:,}", f"{seconds:.2f}"])
        shutil.rmtree(folder)
    print_table("report", rows)
