"""What an uninstrumented build has run, by valgrind and by its line table."""

import bisect
import collections
import os
import re
import subprocess


def output_of(*command):
    return subprocess.check_output(command, text=True, errors="replace")


def read_line_table(program):
    """Returns rows of (address, path, line, column), sorted by address."""
    rows = []
    for table in output_of("llvm-dwarfdump", "--debug-line", program).split("debug_line[")[1:]:
        folders = ["", *re.findall(r'include_directories\[ *\d+\] = "(.*)"', table)]
        files = re.findall(r'name: "(.*)"\n +dir_index: (\d+)', table)
        paths = [None, *(os.path.abspath(os.path.join(folders[int(i)], name)) for name, i in files)]
        for address, line, column, file, flags in re.findall(
            r"^0x(\w{16}) +(\d+) +(\d+) +(\d+)(.*)", table, re.MULTILINE
        ):
            is_end = "end_sequence" in flags
            rows.append((int(address, 16), not is_end, paths[int(file)], int(line), int(column)))
    # Of the rows for one address, the last holds, and no end of a sequence does.
    rows.sort(key=lambda row: row[:2])
    return [
        (address, path, line * goes_on, column) for address, goes_on, path, line, column in rows
    ]


def read_counts(path, program):
    """Returns how often each address of the program has run, by function."""
    counts, is_ours, is_call = collections.Counter(), False, False
    with open(path, errors="replace") as file:
        for row in file:
            if row.startswith("ob="):
                is_ours = row[3:].strip() == program
            elif row.startswith("fn="):
                function = re.sub(r"'\d+$", "", row[3:].strip())
            elif row.startswith("0x") and is_ours and not is_call:
                address, count = row.split()
                counts[function, int(address, 16)] += int(count)
            is_call = row.startswith("calls=")
    return counts


Instruction = collections.namedtuple("Instruction", "function column count is_jump")


class Program:
    def __init__(self, path):
        self.path = os.path.abspath(path)
        self.table = read_line_table(path)
        self.lines = {(path, line) for _, path, line, _ in self.table}
        code = output_of("llvm-objdump", "--disassemble", "--no-show-raw-insn", path)
        # The call that lets an exception go on has no line, so it seems to have the one before.
        resumes = re.findall(r"(\w+):.*\n +(\w+):.*<_Unwind_Resume@plt>", code)
        self.resumes = {int(it, 16) for pair in resumes for it in pair}
        self.jumps = {int(it, 16) for it in re.findall(r"(\w+):\s+jmp\s+0x", code)}

    def trace(self, arguments):
        """Returns the status, and the instructions that have run by (path, line)."""
        output = f"{self.path}.trace"
        valgrind = ["valgrind", "-q", "--tool=callgrind", f"--callgrind-out-file={output}"]
        valgrind += ["--dump-instr=yes", "--dump-line=no", "--skip-plt=no", "--demangle=no"]
        valgrind += ["--compress-pos=no", "--compress-strings=no"]
        result = subprocess.run([*valgrind, self.path, *arguments], capture_output=True)
        lines = collections.defaultdict(list)
        for (function, address), count in read_counts(output, self.path).items():
            index = bisect.bisect_right(self.table, address, key=lambda row: row[0])
            _, path, line, column = self.table[index - 1]
            if line and address not in self.resumes:
                lines[path, line].append(
                    Instruction(function, column, count, address in self.jumps)
                )
        return result.returncode, lines
