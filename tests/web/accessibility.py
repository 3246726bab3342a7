"""What keeps a page from being read: axe-core's serious findings, and text that is too small.

    assert accessibility_faults(page) == []

checks a page as it stands, at its present size, in the light theme and in the dark.
"""

from axe_playwright_python.base import AXE_SCRIPT

from tests.effort import IS_THOROUGH

SMALLEST_TEXT_PX = 12
_COLOUR_RULES = ["color-contrast", "link-in-text-block"]

_SET_UP = """(measuresEveryText) => {
    // A rule that can find nothing serious need not run.
    const minor = axe._audit.rules.filter(({ impact }) => ["minor", "moderate"].includes(impact));
    axe.configure({ rules: minor.map(({ id }) => ({ id, enabled: false })) });
    if (measuresEveryText) return;

    // Contrast is slow to measure, and texts of one style on the same backgrounds share theirs.
    const lookOf = (element) => {
        if (!element) return "";
        const { color, background, opacity, fontSize, fontWeight } = getComputedStyle(element);
        const own = [element.localName, color, background, opacity, fontSize, fontWeight];
        return `${lookOf(element.parentElement)} > ${own}`;
    };
    const contrast = axe._audit.rules.find(({ id }) => id === "color-contrast");
    const applies = contrast.matches;
    contrast.matches = (element, ...more) => {
        // axe passes no judgement on a text that is hidden, or is one sign or letter.
        if (!element.checkVisibility() || !applies(element, ...more)) return false;
        if (element.textContent.trim().length < 2) return true;
        const look = lookOf(element);
        const isNew = !axe.measuredLooks.has(look);
        axe.measuredLooks.add(look);
        return isNew;
    };
}"""
_SERIOUS = """async ([only, leftOut]) => {
    // axe would fetch the style sheets again, which the pages' security policy forbids.
    const options = { resultTypes: ["violations"], preload: false };
    if (only) options.runOnly = only;
    axe.measuredLooks = new Set();
    const { violations } = await axe.run({ exclude: leftOut }, options);
    return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .flatMap(({ id, nodes }) => nodes.map(
            (node) => `${id}: ${node.target} (${node.failureSummary.split("\\n")[1].trim()})`
        ));
}"""
_TOO_SMALL = """(least) => {
    const found = new Set();
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        const holder = texts.currentNode.parentElement;
        if (!texts.currentNode.data.trim() || !holder.checkVisibility()) continue;
        const size = parseFloat(getComputedStyle(holder).fontSize);
        if (size >= least) continue;
        const named = (each) => [each.localName, ...each.classList].join(".");
        found.add(`small-text: ${named(holder.parentElement)} > ${named(holder)} (${size} px)`);
    }
    return [...found];
}"""


def accessibility_faults(page, leave_out=()):
    """A line for each fault, with its rule and its element. The page is left in the light theme.

    To save time, axe skips the selectors in `leave_out`, such as a sheet that it has seen already.
    """
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
        page.evaluate(_SET_UP, IS_THOROUGH)
    # The themes differ only in their colours, so the other rules are run once.
    page.emulate_media(color_scheme="dark")
    found = page.evaluate(_SERIOUS, [_COLOUR_RULES, list(leave_out)])
    in_the_dark = [f"{fault} in the dark" for fault in found]
    page.emulate_media(color_scheme="light")
    in_the_light = page.evaluate(_SERIOUS, [None, list(leave_out)])
    return [*in_the_light, *in_the_dark, *page.evaluate(_TOO_SMALL, SMALLEST_TEXT_PX)]
