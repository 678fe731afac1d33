"""Random functions, classes and whole programs.

A function calls only earlier ones, or itself with a lower `d`, so every program ends.
"""

from .cxx import CxxStatements
from .statements import MAX_DEPTH, Place, Statements


def generate(rng, cxx):
    """Returns the Source of a program."""
    writer = (CxxStatements if cxx else Statements)(rng)
    kinds = [function, function, recursive_function]
    if cxx:
        kinds = [class_, *rng.sample([*kinds, class_, template, template, coroutine], 2)]
    uses = [kind(writer) for kind in kinds]
    entry(writer, uses, cxx)
    return writer.out


def begin(writer, heading):
    writer.out.line()
    writer.out.arrive()
    writer.out.line(heading)


def use_of(writer, *calls):
    """Returns a function that writes these calls, on lines of their own."""

    def write(place):
        for call in calls:
            writer.begin_line()
            writer.call([f"{call};"])

    return write


def linkage(writer):
    return writer.rng.choice(["", "static ", "static inline ", "static ALWAYS_INLINE "])


def function(writer):
    name, prefix = writer.out.name("function"), linkage(writer)
    place = Place(may_setjmp="ALWAYS" not in prefix and writer.chance(0.3))

    def final_return(place):
        writer.out.put("return ")
        writer.value(place)
        writer.out.put(";")
        writer.leave()

    if writer.chance(0.5):
        begin(writer, f"{prefix}void {name}(int d) ")
        writer.function_body(place, "return;")
    else:
        begin(writer, f"{prefix}unsigned {name}(int d) ")
        writer.function_body(place, "return x;", last=final_return)
        writer.functions.append(f"{name}(d)")
    writer.procedures.append(f"{name}(d)")
    return use_of(writer, f"{name}(d)")


def recursive_function(writer):
    name = writer.out.name("recursive")

    def recurse(place):
        writer.out.put("if (")
        sides = writer.bounded(place, "d > 0")
        writer.only_if(sides, place.deeper(), lambda _: writer.call([f"{name}(d - 1);"]))
        if writer.chance(0.5):
            writer.statement(place)

    begin(writer, f"static void {name}(int d) ")
    writer.function_body(Place(), "return;", length=2, last=recurse)
    writer.procedures.append(f"{name}(d)")
    return use_of(writer, f"{name}(d)")


def class_(writer):
    out, name = writer.out, writer.out.name("Class")
    out.line()
    out.line(f"struct {name} : Counted {{")
    with out.indented():
        out.line("int d, value;")
        out.arrive()
        if writer.chance(0.5):
            out.line(f"explicit {name}(int d) : d(d), value(d) ")
        else:
            # The base's constructor is called from here.
            out.line(f"explicit {name}(int d)")
            out.enter(out.here)
            out.line("    : ")
            out.put("d(d), value(")
            out.step()
            out.put(")")
            # Before LLVM 17, this is the function's first line.
            out.line(checked=False)
        writer.function_body(Place(depth=2, loops=1), "return;", length=1)
        begin(writer, f"~{name}() {writer.rng.choice(['', 'noexcept(false) '])}")
        writer.function_body(Place(depth=2, loops=1), "return;", length=1)
    out.line("};")
    writer.classes.append(name)
    return use_of(writer, f"value_of({name}(d))")


def template(writer):
    """One instantiation makes calls where the other makes none."""
    out, name = writer.out, writer.out.name("generic")
    calls = [f"{name}<Plain>(d)", f"{name}<{writer.rng.choice(writer.classes)}>(d)"]
    begin(writer, f"template <class T> void {name}(int d) ")
    out.in_template = True
    writer.classes.append("T")
    writer.function_body(Place(), "return;")
    writer.classes.remove("T")
    out.in_template = False
    writer.procedures += calls
    return use_of(writer, *calls)


def coroutine(writer):
    name = writer.out.name("coroutine")

    def finish(place):
        writer.suspend(place)
        writer.statement(place)

    begin(writer, f"static Task {name}(int d) ")
    writer.function_body(Place(may_suspend=True), "co_return;", length=2, last=finish)
    writer.coroutines.append(f"{name}(d)")

    def use(place):
        writer.begin_line()
        writer.run_coroutine(place, f"{name}(d)")

    return use


def entry(writer, uses, cxx):
    """Uses everything, where a longjmp can land and an exception is mostly caught."""

    def use_all(place):
        writer.plain_step(place)
        for use in uses:
            use(place)

    def protect(place):
        writer.try_catch(place, last=use_all)

    def land(place):
        inner = protect if cxx and writer.chance(0.8) else use_all
        writer.setjmp(place, last=inner)

    begin(writer, "void program(int d) ")
    # At this depth, statements are simple: no return or object gets in the way.
    writer.function_body(Place(depth=MAX_DEPTH, may_setjmp=True), "return;", length=1, last=land)
