"""The site's marker, for the tests that are not about how it starts."""

from chemolab.site import in_browser
from chemolab.translation import speaking
from tests.breadth import IN_FULL


def mark_here(page):
    """This Python takes the place of the browser's, which needs seconds to start. One of the tests
    of the practice pages holds the two to the same replies on every topic."""
    if not IN_FULL:
        page.expose_function("answerHere", speaking("en")(in_browser.answer))  # and back
        page.add_init_script("""self.Worker = class {
          async postMessage({ id, request }) {
            const reply = request && JSON.parse(await answerHere(JSON.stringify(request)));
            setTimeout(() => this.onmessage({ data: { id, reply } }));
          }
        }""")
