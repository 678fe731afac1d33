"""Random statements that only C++ has."""

from .statements import MAX_DEPTH, Place, Statements


class CxxStatements(Statements):
    def __init__(self, rng):
        super().__init__(rng)
        self.coroutines = []

    def simple_kinds(self, place):
        return super().simple_kinds(place) | {
            self.temporary: 2 * self.may_construct(place),
            self.suspend: 8 * place.may_suspend,
        }

    def compound_kinds(self, place):
        may_start = bool(self.coroutines) and place.may_declare and place.may_call
        return super().compound_kinds(place) | {
            self.range_for: 2,
            self.try_catch: 3,
            self.local_lambda: 1.5 * place.may_declare,
            self.lambda_argument: place.may_declare * self.may_start_argument(),
            self.local_class: place.may_declare * (not self.out.macro_line and not place.is_inner),
            self.run_coroutine: 2 * may_start,
        }

    def may_construct(self, place):
        return bool(self.classes) and place.may_call

    def declares(self, place):
        allowed = place.may_declare and place.depth < MAX_DEPTH and self.may_construct(place)
        if not (allowed and self.chance(0.15)):
            return False
        self.begin_line()
        self.out.put(f"{self.rng.choice(self.classes)} {self.out.name('object')}(d);")
        self.out.lose_count()
        return True

    def temporary(self, place):
        self.out.put(f"x += value_of({self.rng.choice(self.classes)}(d));")
        self.out.lose_count()

    def whole_condition(self, place):
        if not (self.may_construct(place) and self.chance(0.1)):
            return self.condition(place)
        # The branch is taken after the temporary's destructor.
        self.out.put(f"value_of({self.rng.choice(self.classes)}(d))")
        self.out.lose_count()
        return self.branch(self.split(" & 1"))

    def fail(self, place):
        if self.chance(0.2):
            super().fail(place)
        else:
            self.out.put("throw;" if place.in_handler else "throw 1;")
            self.leave()

    def failing_arm(self):
        return self.rng.choice(["throw 1", "throw 1", super().failing_arm()])

    def range_for(self, place):
        out, place = self.out, place.but(loops=place.loops + 1)
        entries, true, false = out.here, self.flow.unknown(), self.flow.unknown()
        # The iterators of Steps make calls.
        items = self.rng.choice(["items", "Steps()"])
        out.put(f"for (int item : {items})")
        head, (true, false) = out.current, self.branch((true, false))
        # A run may end as the item is fetched, before the body.
        leave = self.loop_body(place, true if items == "items" else out.mine(self.flow.unknown()))
        if items == "items":
            self.flow.equate(true + false, entries + out.here)
        out.loop(head, out.here if items == "items" else None)
        out.here = false
        self.land(leave)

    def try_catch(self, place, last=None):
        out = self.out
        out.put("try {")
        self.contents(place, last=last)
        after = out.here
        # step() throws a long, and the program an int.
        for caught in self.rng.choice([["..."], ["long"], ["int", "..."], ["long", "int"]]):
            out.arrive()
            if self.chance(0.5):
                out.put(f" catch ({caught}) ")
            else:
                out.line(f"catch ({caught}) ")
            handler = place.but(in_handler=True, may_suspend=False, may_setjmp=False)
            self.block(handler, last=self.fail if self.chance(0.2) else None)
            after += out.here
        out.here = after

    def inner_function(self, place):
        """Its first line is one of the outer function too, and has the greater count."""
        out = self.out
        outside, out.current.is_checked = out.here, False
        out.arrive()
        self.function_body(Place(place.depth, place.loops, is_inner=True), "return;", length=2)
        out.here = outside

    def call_at_times(self, call):
        for _ in range(self.rng.choice([0, 1, 1, 2])):
            self.begin_line()
            self.call([call])

    def local_lambda(self, place):
        name = self.out.name("lambda")
        self.out.put(f"auto {name} = [&]() ")
        self.inner_function(place)
        self.out.put(";")
        self.call_at_times(f"{name}();")

    def lambda_argument(self, place):
        self.out.put("CALL([&]() ")
        with self.out.macro_argument():
            self.inner_function(place)
            self.out.put(");")
        self.out.lose_count()

    def local_class(self, place):
        out, name = self.out, self.out.name("Local")
        out.lines[-1].text += f"struct {name} {{"
        with out.indented():
            out.line("void run(int d) ")
            self.inner_function(place)
        out.line("};")
        self.begin_line()
        self.call([f"{name}().run(d);"])

    def suspend(self, place):
        self.out.put(self.rng.choice(["co_await std::suspend_always();", "co_yield x;"]))
        self.out.lose_count()

    def run_coroutine(self, place, coroutine=None):
        """After an error, it is destroyed without having been resumed to its end."""
        out = self.out
        out.put("{")
        with out.indented():
            self.begin_line()
            self.call([f"Task task = {coroutine or self.rng.choice(self.coroutines)};"])
            self.begin_line()
            entries, tests = out.here, self.flow.unknown()
            out.put("while (")
            head, out.here = out.current, out.mine(tests)
            unfinished, finished = self.branch(self.split("!task.done()"))
            out.put(" && ")
            out.here = unfinished
            out.step()
            out.here, abandoned = self.branch(self.split(" >= 0"))
            out.put(")")
            out.line("  ")
            out.put("task.resume();")
            out.lose_count()
            self.flow.equate(tests, entries + out.here)
            out.loop(head, out.here)
        out.here = finished + abandoned
        out.line("}")
        out.lose_count()
