"""A browser without JavaScript: it keeps cookies, follows links and submits forms as they are on the page."""

from bs4 import BeautifulSoup
from werkzeug.datastructures import MultiDict


class Page:
    def __init__(self, visitor, response):
        self.visitor, self.response = visitor, response
        self.status, self.path, self.html = response.status_code, response.request.path, response.text
        self.soup = BeautifulSoup(response.text if response.mimetype == "text/html" else "", "html.parser")
        self.text = " ".join(self.soup.get_text(" ").split())

    def texts(self, selector):
        return [" ".join(found.get_text().split()) for found in self.soup.select(selector)]

    def value(self, selector):
        field = self.soup.select_one(selector)
        return field.get_text().lstrip("\r\n") if field.name == "textarea" else field.get("value")

    @property
    def tracks(self):
        """Each row's artist and title."""
        return list(zip(self.texts(".track .artist"), self.texts(".track .title"), strict=True))

    @property
    def error(self):
        return " ".join(self.texts("[role=alert]"))

    def follow(self, label):
        return self.visitor.get(self._labelled("a", label)["href"])

    def press(self, label, **fields):
        button = self._labelled("button:not([aria-hidden])", label)
        form = button.find_parent("form")
        data = MultiDict(_values(form))
        if button.get("name"):
            data[button["name"]] = button.get("value", "")
        for name, value in fields.items():
            data.setlist(name, value if isinstance(value, list) else [value])
        url = form.get("action", self.path)
        return (
            self.visitor.post(url, data) if form.get("method") == "post" else self.visitor.get(url, query_string=data)
        )

    def _labelled(self, selector, label):
        found = [each for each in self.soup.select(selector) if label in each.get("aria-label", each.get_text())]
        assert found, f"No “{label}” on {self.path}: {self.text[:600]}"
        return found[0]


def _values(form):
    for field in form.select("input[name], textarea[name], select[name]"):
        if field.name == "textarea":
            yield field["name"], field.get_text().lstrip("\r\n")
        elif field.name == "select":
            yield field["name"], (field.select_one("[selected]") or field.option)["value"]
        elif field.get("type") != "file" and (
            field.get("type") not in ("checkbox", "radio") or field.has_attr("checked")
        ):
            yield field["name"], field.get("value", "")


class Visitor:
    def __init__(self, app, address="http://127.0.0.1:8000"):
        self.client, self.address = app.test_client(), address

    def get(self, path, **options):
        return self._page(self.client.get(path, base_url=self.address, **options))

    def post(self, path, data):
        return self._page(self.client.post(path.partition("#")[0], base_url=self.address, data=data))

    def forge(self, path, **fields):
        """Post to an address that no page offered, with a valid CSRF token."""
        return self.post(path, {"csrf_token": self.get("/party").value("[name=csrf_token]"), **fields})

    def paste(self, text="", **fields):
        return self.get("/").press("Find the next songs", text=text, **fields)

    def _page(self, response):
        own = response.status_code in (302, 303) and response.location.startswith("/")
        return self.get(response.location) if own else Page(self, response)
