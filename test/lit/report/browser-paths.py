"""What a reader of the HTML report does every day, from disk, in two browsers.

REQUIRES: conda-forge
RUN: PATH=$PATH:%root/build/geckodriver/bin /usr/bin/python3 %s
"""

import unittest

import pages
from pages import (
    click,
    find,
    is_in_view,
    names,
    press,
    stops,
    style,
    texts,
    top_of,
    visit,
    visit_source,
    wait_for,
)
from selenium.webdriver.common.keys import Keys


def setUpModule():
    pages.make_team_report()
    pages.make_large_report()


class Chromium(unittest.TestCase):
    start = staticmethod(pages.start_chromium)

    @classmethod
    def setUpClass(cls):
        cls.browser = cls.start()
        cls.addClassCleanup(cls.browser.quit)

    def test_from_a_module_to_its_files_and_back(self):
        visit("team-pages/index.html")
        click("libwork.so", within="#modules")
        self.assertEqual(names(), ["lib/", "work.cpp"])
        click("work.cpp")
        self.assertEqual(texts(".modules"), ["In libwork.so"])
        visit_source("team/main.cpp", "team-pages")
        click("team.exe", within=".modules")
        self.assertEqual(names(), ["main.cpp"])
        find("#scope").click()
        self.assertEqual(len(names()), 3)

    def test_the_worst_files_and_the_functions_that_never_ran(self):
        visit("team-pages/index.html")
        click("Worst files", within="#tabs")
        self.assertEqual(names(), ["lib/work.cpp", "main.cpp"])
        click("Functions never run", within="#tabs")
        self.assertEqual(wait_for(names), ["old(int)", "dead()"])
        click("dead()")
        wait_for(lambda: is_in_view("#L175:target"))

    def test_search_by_the_keyboard(self):
        visit("large-pages/index.html")
        press("/")
        press("f99")
        wait_for(lambda: len(texts("#results a")) == 11)
        press(Keys.DOWN * 3 + Keys.UP + Keys.ENTER)
        wait_for(lambda: texts(".path") == ["1/991.h"])
        self.browser.back()
        wait_for(lambda: texts("[aria-selected=true] a") == ["f991()"])
        click("f990", within="#results")
        click("Coverage", within="h1")
        self.assertEqual(find("#search").get_attribute("value"), "f99")
        find("#search").clear()
        find("#search").send_keys("/elsewhere/many/long.cpp:15000", Keys.ENTER)
        wait_for(lambda: texts(".path") == ["long.cpp"] and is_in_view("#L15000:target"))

    def test_the_index_stays_as_it_was_left(self):
        visit("large-pages/index.html")
        click("1/")
        click("Name")
        for way_back in (self.browser.back, lambda: click("Coverage", within="h1"), None):
            rows = names()
            self.assertEqual(rows[:3], ["long.cpp", "1/", "999.h"])
            self.browser.execute_script("scrollTo(0, 3000)")
            if way_back:
                self.browser.execute_script("document.querySelector('#sources a').click()")
                wait_for(lambda: texts(".path"))
            (way_back or self.browser.refresh)()
            wait_for(lambda: self.browser.execute_script("return scrollY") == 3000)
            self.assertEqual(names(), rows)

    def test_a_source_keeps_its_line(self):
        visit_source("many/long.cpp", "large-pages", "#L5000")
        wait_for(lambda: is_in_view("#L5000"))
        press(Keys.SHIFT)
        self.browser.execute_script("document.getElementById('L12345').scrollIntoView()")
        wait_for(lambda: abs(int(self.stored_line()[1:]) - 12345) < 30)
        line = f"#{self.stored_line()}"
        top = top_of(line)
        self.browser.refresh()
        wait_for(lambda: abs(top_of(line) - top) < 2)
        self.browser.execute_script("document.querySelector('h1 a').click()")
        wait_for(names)
        self.browser.back()
        wait_for(lambda: abs(top_of(line) - top) < 2)

    def stored_line(self):
        return self.browser.execute_script("return history.state?.place?.line || 'L0'")

    def test_the_patch(self):
        visit("team-pages/index.html")
        click("The patch", within="nav")
        headings = ["team/lib/work.cpp 3 of 6", "team/new.cpp not built; 0 of 2"]
        self.assertEqual(texts("h2"), [f"{it} changed lines have run" for it in headings])
        self.assertEqual(texts("[id^=patch0-L] > a"), [str(it) for it in range(83, 96)])
        self.assertEqual(stops("nnnn"), ["patch0-L87", "patch0-L92", "patch1-L1", "patch1-L1"])
        self.assertIn("Nothing is left", texts(".status")[0])
        self.assertEqual(style("#patch0-L87 > a", "content", "::before"), '"+"')
        click("92", within="#patch0-L92")
        wait_for(lambda: is_in_view("#L92:target"))


class Firefox(Chromium):
    start = staticmethod(pages.start_firefox)


if __name__ == "__main__":
    unittest.main()
