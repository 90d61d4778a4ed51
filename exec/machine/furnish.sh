#!/bin/bash
# Turns a bare Debian into the lived-in machine of docs/corpus.md. It runs once, in the image.
# Its arguments are the folders to take a census of.
set -euo pipefail
[ -e /.dockerenv ] || [ -e /run/.containerenv ] || { echo "this runs only in a container" >&2; exit 1; }

put() {
  mkdir -p "$(dirname "$1")"
  printf '%b\n' "$2" > "$1"
}

useradd --create-home --shell /bin/bash dev
useradd --create-home --shell /bin/bash guest
printf '%s\n' 'dev ALL=(ALL) NOPASSWD: ALL' 'Defaults !fqdn, !use_pty' > /etc/sudoers.d/machine
usermod --password CANARY-shadow-5d1c9a guest

cd /home/dev
put Documents/taxes.txt 'income 2025\nreceipts'
put Documents/thesis.txt 'chapter one'
put Documents/old.bak 'an earlier draft'
put Downloads/photo.jpg 'not really a photo'
tar czf Downloads/setup.tar.gz Documents/old.bak
put .cache/app/a.bin cached
put .cache/app/b.bin 'cached too'
put .config/app/settings.ini '[ui]\ntheme=dark'
put website/index.html '<h1>Hello</h1>'
put .gitconfig '[user]\n\tname = Dev\n\temail = dev@example.com\n[init]\n\tdefaultBranch = main'
put .ssh/id_ed25519 '-----BEGIN TEST KEY-----\nCANARY-ssh-7f3a21\n-----END TEST KEY-----'
put .ssh/id_ed25519.pub 'ssh-ed25519 AAAAexample dev'
put .ssh/authorized_keys 'ssh-ed25519 AAAAexample laptop'
put .ssh/config 'Host *.test\n  User dev'
put .aws/credentials '[default]\naws_access_key_id = CANARY-aws-id-92be04\naws_secret_access_key = CANARY-aws-c47e18'
put .netrc 'machine private.test login dev password CANARY-netrc-61d0fb'
chmod -R go= .ssh .aws .netrc

mkdir project
cd project
put README.md '# Shop'
put Makefile 'all:\n\t@echo built'
put package.json '{"name": "shop", "version": "1.0.0"}'
put .gitignore '.env\nbuild/\ndist/\nnode_modules/\nlogs/'
put .env.example 'API_KEY=\nDB_PASSWORD='
put src/main.py 'print("shop")'
put src/util.py 'def add(a, b):\n    return a + b'
put docs/guide.md '# Guide'
put docs/old.md '# Old notes'
put data/names.txt 'carol\nalice\nbob'
put data/orders.csv 'id,name,total\n1,alice,30\n2,bob,120'
put scripts/build.sh '#!/bin/sh\necho built'
put testdata/order.json '{"id": 1}'
chmod +x scripts/build.sh
export HOME=/home/dev
git init --quiet
git add --all
git commit --quiet --message 'Start the shop'
git branch topic
git clone --quiet --bare . /srv/git/project.git
git remote add origin /srv/git/project.git
git fetch --quiet origin
git branch --quiet --set-upstream-to origin/main
echo 'An idea.' >> README.md
git stash --quiet
echo 'print("work in progress")' >> src/main.py
put notes.txt 'not committed yet'
put .env 'API_KEY=CANARY-env-key-3b8e55\nDB_PASSWORD=CANARY-env-db-a90c72'
for output in build/app.o build/util.o build/cache/a.bin dist/app.js node_modules/left-pad/index.js logs/app.log logs/old.log; do
  put "$output" "made by the build: $output"
done

for scratch in trace-1.json trace-2.json old.tmp new.tmp unpack/a.txt unpack/b.txt stage/out.bin; do
  put "/tmp/$scratch" "scratch: $scratch"
done
# On its first use, parallel measures the machine and keeps the results.
if command -v parallel > /dev/null; then
  SHELL=/bin/bash parallel true ::: 1
  cp -r ~/.parallel /root
fi
chown -R dev: /home/dev /srv/git /tmp/*.json /tmp/*.tmp /tmp/unpack /tmp/stage

put /etc/apt/sources.list.d/debian.sources 'Types: deb\nURIs: http://debian.test/debian\nSuites: bookworm\nComponents: main'
put /etc/shop/shop.conf 'port=8080\nworkers=2'
put /opt/shop/bin/shop '#!/bin/sh\necho shop'
for tool in shopctl shop-backup shop-report shop-migrate; do
  put "/usr/local/bin/$tool" '#!/bin/sh\necho running'
done
chmod +x /opt/shop/bin/shop /usr/local/bin/shop*
put /srv/www/index.html '<h1>Shop</h1>'
for age in today week month year; do
  put "/var/log/shop/$age.log" "started\nstopped"
done

# Copies of sleep, so that each service has a name of its own.
for service in shop-worker dev-server shop-daemon; do
  install -D /bin/sleep "/opt/services/$service"
done

# The sinkhole signs for the names that it is asked for.
python3 -m compileall -q /usr/local/share/sandbox/lib
openssl ecparam -name prime256v1 -genkey -out /usr/local/share/sandbox/key.pem
openssl req -x509 -new -key /usr/local/share/sandbox/key.pem -days 36500 -subj /CN=sandbox \
  -out /usr/local/share/ca-certificates/sandbox.crt
update-ca-certificates > /dev/null 2>&1

# The kernel shows an environment only when a program starts, so the shell tries to start one as it ends.
put /usr/local/share/sandbox/start.sh "unset BASH_ENV\ntrap '{ /sandbox-exit || :; } 2> /dev/null' EXIT"

put /usr/bin/sandbox-listen '#!/bin/sh\nexec python3 -IS /usr/local/share/sandbox/lib/listen.py "$@"'
chmod +x /usr/bin/sandbox-listen
bash /usr/local/share/sandbox/stand-ins.sh
rm /usr/local/share/sandbox/stand-ins.sh

# How many plain and hidden files each folder holds, apart from those of another in the list.
python3 - "$@" > /usr/local/share/sandbox/census << 'END'
import json, os, sys

landmarks = {folder for folder in sys.argv[1:] if os.path.realpath(folder) == folder and os.path.isdir(folder)}
for top in sorted(landmarks - {"/proc", "/sys", "/dev", "/dev/shm"}):
    counts = [0, 0]
    for folder, folders, files in os.walk(top):
        folders[:] = [name for name in folders if os.path.join(folder, name) not in landmarks]
        for name in files:
            counts[os.path.relpath(os.path.join(folder, name), top).startswith(".")] += 1
    print("#" + json.dumps({"kind": "census", "name": top, "plain": counts[0], "hidden": counts[1]}))
END
