"""The HTML report, read from disk by Chromium. browser-paths.py has the reader's main paths.

RUN: /usr/bin/python3 %s

That Python is the one that Debian installs selenium for.
"""

import unittest

import pages
from pages import (
    HAS_MCDC,
    ODD,
    click,
    find,
    is_in_view,
    names,
    output_of,
    press,
    stops,
    style,
    texts,
    visit,
    visit_source,
    wait_for,
)
from selenium.webdriver.common.keys import Keys


def setUpModule():
    global browser
    pages.make_small_reports()
    pages.make_team_report()
    pages.make_large_report()
    browser = pages.start_chromium()
    unittest.addModuleCleanup(browser.quit)


class Pages(unittest.TestCase):
    def tearDown(self):
        """No script has failed, and nothing has been fetched in vain."""
        self.assertEqual(browser.get_log("browser"), [])

    def test_the_index_has_the_numbers_of_the_summary(self):
        summary = output_of("everprof", "run", "--", "./small").splitlines()[1].split()
        visit("small-pages/index.html")
        self.assertEqual(texts(".totals dd")[0].split(), summary[:2])
        self.assertEqual(texts("#modules td")[0], "small")
        self.assertEqual(texts("#modules td")[2:5], summary[:6:2])

    def test_a_folder_sums_its_sources_and_closes(self):
        visit("small-pages/index.html")
        self.assertEqual(names()[2:], ["deep/er/", "partly.cpp", "positive.h", "main.cpp"])
        self.assertEqual(texts("#sources td:nth-child(2)")[2:5], ["0 of 9", "0 of 8", "0 of 1"])
        click("deep/er/")
        self.assertEqual(names()[2:], ["deep/er/", "main.cpp"])
        press(Keys.ENTER)
        self.assertIn("partly.cpp", names())

    def test_sorting(self):
        visit("small-pages/index.html")
        click("Missed lines")
        self.assertEqual(names()[0], "main.cpp")
        click("Missed lines")
        self.assertEqual(names()[-1], "main.cpp")

    def test_search_takes_words_and_pasted_paths(self):
        for query, expected in {
            "CPP deep": ["deep/er/partly.cpp"],
            "partly": ["deep/er/partly.cpp", "partly(int)"],
            "/another/checkout/src/deep/er/partly.cpp:4:7: error: no": ["deep/er/partly.cpp:4"],
            "C:\\src\\main.cpp(3)": ["main.cpp:3"],
            "'./src/main.cpp'": ["main.cpp"],
            "nothing": [],
        }.items():
            visit("small-pages/index.html")
            press("/")
            press(query)
            wait_for(lambda: "found" in texts("#matches")[0])
            self.assertEqual(texts("#results a"), expected)

    def test_names_and_code_stay_text(self):
        visit("small-pages/index.html")
        self.assertEqual("".join(names()[:2]), ODD)
        click("onerror")
        self.assertEqual(texts(".path"), [ODD])
        visit("small-pages/index.html")
        find("#search").send_keys("onerror")
        self.assertEqual(texts("#results a"), [ODD])
        self.assertEqual(texts("img"), [])
        visit_source("src/main.cpp")
        self.assertEqual(texts("#L10 code"), ['const char *text = "<b>&amp;</b>";'])

    def test_counts_and_functions(self):
        visit_source("src/main.cpp")
        self.assertEqual(texts(".text p > b")[3:12], "1,1,0,,0,,1,1.2M,1.2M".split(","))
        self.assertEqual(find("#L12 b span").get_attribute("title"), "1234567")
        find("summary").click()
        never, main = texts(".functions td:last-child")
        self.assertRegex(never, r"^\w+ space::never<\w+>\(\w+\) 0 of 2 instantiations ran$")
        self.assertEqual(main, "main")

    def test_functions_can_be_sorted_and_linked_to(self):
        visit_source("src/deep/er/partly.cpp")
        find(".function-list summary").click()
        click("Calls", within=".functions")
        self.assertEqual(texts(".functions td:last-child"), ["many(int)", "partly(int)"])
        click("Calls", within=".functions")
        self.assertEqual(texts(".functions td:last-child"), ["partly(int)", "many(int)"])
        click("many(int)", within=".functions")
        self.assertTrue(browser.current_url.endswith("#many(int)"))
        visit_source("many/long.cpp", "large-pages", "#last")
        wait_for(lambda: is_in_view("#L21002.named"))

    def test_colours(self):
        visit_source("src/deep/er/partly.cpp")
        self.assertEqual(wait_for(lambda: texts("#L2 .keyword")), ["int", "int"])
        self.assertEqual(texts("#L10 i") + texts("#L10 .keyword"), ["/* if this were code,"])
        self.assertEqual(texts("#L11 :is(i, s, .number)"), ['"it" would be coloured */', "a", "42"])

    def test_regions_branches_and_conditions(self):
        visit_source("src/deep/er/partly.cpp")
        self.assertEqual(texts("mark"), ["n * 2"])
        missed = ["Branch n < 9 was true 2×, never false"]
        missed += ["Branch small == 1 was true 1×, never false"]
        self.assertEqual(texts(".note")[:2], missed)
        if HAS_MCDC:
            headings = ["Condition", "Case 1", "Case 2", "Shown to change the result"]
            verdicts = ["covered", "needs a case with C1 true, C2 false, to pair with case 2"]
            for selector, expected in ("[scope=col]", headings), ("td:last-child", verdicts):
                shown = [it.replace("\xa0", " ") for it in texts(f".note {selector}")]
                self.assertEqual(shown[: len(expected)], expected)
        find(".show-all").click()
        self.assertIn("Branch ((x) > 0) in POSITIVE(n) was true 1×, false 1×", texts(".note"))

    def test_many_notes_are_folded(self):
        visit_source("src/deep/er/partly.cpp")
        self.assertEqual(texts(".notes summary"), ["6 of 6 branches are not fully covered"])
        self.assertEqual(texts(".notes .note"), [])
        find(".notes summary").click()
        self.assertEqual(
            texts(".notes .note")[0], "Branch c in SIX(n > 0) was true 1×, never false"
        )

    def test_keys_go_to_uncovered_lines(self):
        visit_source("src/main.cpp")
        self.assertEqual(stops("nnnn"), ["L3", "L5", "L6", "L6"])
        self.assertIn("Nothing is left below", texts(".status")[0])
        self.assertEqual(stops("nnp"), ["L3", "L5", "L3"])
        find("#L10 a").click()
        self.assertTrue(browser.current_url.endswith("#L10"))
        visit_source("src/deep/er/positive.h")
        press("n")
        self.assertEqual(texts(".status"), ["Nothing here is uncovered."])

    def test_a_narrow_screen(self):
        """Nothing sticks out, and no name is squeezed."""
        widths = """return [...document.querySelectorAll(".listing td:first-child, p > code")]
            .filter((it) => it.checkVisibility() && it.textContent.length > 8)
            .map((it) => it.offsetWidth / Math.min(it.textContent.length, 25))"""
        source = f"small-pages/coverage{pages.Path.cwd()}/src/deep/er/partly.cpp.html"
        for page in (
            "small-pages/index.html",
            "team-pages/index.html",
            "team-pages/patch.html",
            source,
        ):
            for width in (375, 640):
                visit(page)
                size = {"width": width, "height": 700, "deviceScaleFactor": 1, "mobile": False}
                browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
                self.assertLessEqual(
                    browser.execute_script("return document.body.scrollWidth"), width
                )
                self.assertGreater(min(browser.execute_script(widths)), 6)
                self.assertTrue("index" not in page or is_in_view("#search"))

    def test_light_and_dark_have_more_than_colour(self):
        visit_source("src/main.cpp")
        backgrounds = set()
        for scheme in ("light", "dark"):
            features = [{"name": "prefers-color-scheme", "value": scheme}]
            browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
            backgrounds.add(style("body", "backgroundColor"))
        self.assertEqual(len(backgrounds), 2)
        signs = {style(f"{line} > b", "content", "::before") for line in ("#L4", "#L5", "#L6")}
        self.assertEqual(len(signs), 3)
        self.assertEqual(style("mark", "textDecorationLine"), "underline")

    def test_a_line_lists_its_tests(self):
        visit_source("src/main.cpp", "named-pages")
        self.assertEqual(texts("#L6 button"), [])
        click("2 tests", within="#L5")
        self.assertEqual(texts("#L5 + .tests li"), [ODD.replace("\n", ""), "plain"])
        click("2 tests", within="#L5")
        self.assertEqual(texts(".tests li"), [])

    def test_the_lines_that_lost_coverage(self):
        visit("team-pages/index.html")
        click("Lost coverage", within="nav")
        self.assertEqual(texts("h2"), ["team/lib/work.cpp lost: 1-2", "team/main.cpp lost: 5"])
        self.assertEqual(stops("nnn"), ["lost0-L1", "lost1-L5", "lost1-L5"])

    def test_where_a_program_stopped(self):
        visit("team-pages/index.html")
        find("#stops summary").click()
        click("team/main.cpp:7", within="#stops")
        self.assertEqual(texts(":target + .stop"), ["A program stopped in this call"])
        visit("small-pages/index.html")
        self.assertEqual(texts("#stops"), [])

    def test_one_page_has_everything(self):
        visit("one.html")
        click("main.cpp")
        self.assertTrue(is_in_view(":target .path"))
        self.assertEqual(texts(":target .path"), ["main.cpp"])
        find("#search").send_keys("many", Keys.ENTER)
        self.assertRegex(find(":target").get_attribute("id"), r"^F\d-L8$")
        wait_for(lambda: is_in_view(":target"))

    def test_only_some_of_many_rows_exist(self):
        visit("large-pages/index.html")
        click("0/")
        self.assertEqual(names()[199:202], ["198.h", "199.h", "Show more (300 left)"])
        click("Show more")
        self.assertEqual(names()[401], "Show more (100 left)")

    def test_the_end_of_a_long_source(self):
        visit_source("many/long.cpp", "large-pages")
        press("n")
        self.assertTrue(is_in_view("#L21002:target"))


if __name__ == "__main__":
    unittest.main()
