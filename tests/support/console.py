"""The console over plain HTTP."""

import re

from tests.support.admin import STAFF
from tests.support.proxy import key_of


class Visitor:
    def __init__(self, proxy, cookie):
        self.proxy, self.cookie, self.csrf = proxy, cookie, None

    async def send(self, route, form=None, headers=None):
        form = {"csrf": self.csrf} | (form or {}) if route.startswith("POST") else None
        headers = {"Cookie": self.cookie} | (headers or {})
        return await self.proxy.send(route, data=form, headers=headers, admin=True)

    async def follow(self, answer):
        moved = answer.status == 303
        return await self.send(f"GET {answer.headers['Location']}") if moved else answer


async def sign_in(proxy, key, headers=None, **form):
    form = {"token": key, **form}
    return await proxy.send("POST /console/sign-in", data=form, headers=headers, admin=True)


async def visitor(proxy, role):
    answer = await sign_in(proxy, key_of(STAFF[role]))
    person = Visitor(proxy, answer.headers["Set-Cookie"].split(";")[0])
    person.csrf = hidden(await person.send("GET /console/response"), "csrf")
    return person


def hidden(answer, name):
    return re.search(f'name="{name}" value="(.*?)"', answer.body.decode())[1]
