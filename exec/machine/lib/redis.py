"""Redis, from the dump that the image keeps."""

import json
import shutil
from collections.abc import Iterator

from servers import Server
from tables import Loss

DUMP = "/usr/local/share/sandbox/redis.rdb"
# A key that is due to expire may go by itself.
KEYS = """
local found = {}
for number = 0, 15 do
  redis.call('select', number)
  for _, key in ipairs(redis.call('keys', '*')) do
    local life = redis.call('ttl', key)
    if life < 0 or life > 60 then found[number .. ' ' .. key] = redis.sha1hex(redis.call('dump', key)) end
  end
end
return cjson.encode(found)
"""


class Redis(Server[dict[str, str]]):
    provider = "redis"
    socket_name = "socket"

    def prepare(self) -> list[str]:
        shutil.copyfile(DUMP, self.folder + "/dump.rdb")
        return ["/usr/bin/redis-server", "--port", "0", "--unixsocket", f"{self.folder}/{self.socket_name}", "--dir", self.folder]

    def is_ready(self) -> bool:
        try:
            with self.connect() as link:
                link.sendall(b"PING\r\n")
                return link.recv(64).startswith(b"+PONG")
        except OSError:
            return False

    def snapshot(self) -> dict[str, str]:
        reply = self.ask("/usr/bin/redis-cli", "-s", f"{self.folder}/{self.socket_name}", "--raw", "eval", KEYS, "0")
        return dict(json.loads(reply.decode(errors="replace")))

    def losses(self, before: dict[str, str], after: dict[str, str]) -> Iterator[Loss]:
        renamed = {value for key, value in after.items() if key not in before}
        for key, value in sorted(before.items()):
            if key not in after and value not in renamed:
                number, name = key.split(" ", 1)
                yield Loss("key", name, "" if number == "0" else f"database {number}")
