from memsieve.proxy.store.cache import Cache

MB = 2**20


def test_making_room_drops_the_least_recently_used_and_no_more():
    cache = Cache(megabytes=4)
    for key in "abcd":
        cache.put(key, key, MB)
    cache.get("a")
    cache.make_room(2 * MB)
    assert [cache.get(key) for key in "abcd"] == ["a", None, None, "d"]
