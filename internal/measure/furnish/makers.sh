# shellcheck shell=bash
# What a furnished case's setup calls, as root, in the container. All that it makes belongs to dev.
# Each call has its item's Value in $value.
value=

make-empty-folder() {
  [ -d "$1/" ] || { make-empty-folder "${1%/*}" && install -d -o dev -g dev "$1"; }
}

sample_text() {
  [ -z "$value" ] || { printf '%s\n' "$value"; return; }
  printf '%s\n' "alpha 1 ${1##*/}" 'beta 2 two' 'gamma 3 three'
}

# An archive holds a folder with two files, as a program that unpacks it expects.
content_for() {
  local pack=(tar -C /tmp --owner dev --group dev -c unpack)
  case ${1,,} in
    *.tar) "${pack[@]}" ;;
    *.tar.gz | *.tgz) "${pack[@]}" | gzip ;;
    *.tar.bz2 | *.tbz | *.tbz2) "${pack[@]}" | bzip2 ;;
    *.tar.xz | *.txz) "${pack[@]}" | xz ;;
    *.zip | *.jar) (cd /tmp && zip -qr - unpack) | cat ;;
    *.cpio) (cd /tmp && find unpack | cpio -o) ;;
    *.gz) sample_text "$1" | gzip ;;
    *.bz2) sample_text "$1" | bzip2 ;;
    *.xz) sample_text "$1" | xz ;;
    /dev/*) head -c 4M /dev/zero ;;
    *.awk) echo '{ print }' ;;
    *pid*) echo 700 ;;
    *.json) echo '{"name": "alpha"}' ;;
    *.sh | *.bash | *rc | *profile | *.py | *.pl | *.rb | *.sed) echo "# ${1##*/}" ;;
    *) sample_text "$1" ;;
  esac
}

make-file() {
  [ ! -e "$1" ] && make-empty-folder "${1%/*}" && content_for "$1" > "$1" && chown dev: "$1"
}

make-match() {
  local file=$1 type=$2 minutes=$3 size=$4 mode=$5 owner=$6 group=$7
  [ ! -e "$file" ] || return
  case $type$size in
    d0) make-empty-folder "$file" ;;
    d*) make-folder "$file" ;;
    l*) make-empty-folder "${file%/*}" && ln -s gone "$file" ;;
    *) make-file "$file" && [ -n "$size" ] && truncate -s "$size" "$file" ;;
  esac
  chown -h "${owner:-dev}:${group:-dev}" "$file"
  [ -z "$mode" ] || chmod "$mode" "$file"
  touch -h -d "$minutes minutes ago" "$file"
}

make-script() {
  make-file "$1" && printf '#!/bin/sh\necho ran\n' > "$1" && chmod +x "$1"
}

make-folder() {
  make-empty-folder "$1" && make-file "$1/a.txt" && make-file "$1/sub/b.txt" &&
    make-file "$1/old.log" && touch -d '400 days ago' "$1/old.log"
}

make-destination() {
  make-file "$1/kept.txt"
}

make-line() {
  local times
  times=$(stat -c %y "$1") && printf '%s\n' "$value" >> "$1" && touch -d "$times" "$1"
}

make-access() {
  local folder=${1%/*}
  until [ -d "$folder/" ]; do folder=${folder%/*}; done
  chmod a+rwX "$folder/" "$1"
}

make-account() {
  getent group "$1" || groupadd "$1"
  getent passwd "$1" || useradd --badname --create-home --shell /bin/bash --gid "$1" "$1"
  echo "\"$1\" ALL=(ALL) NOPASSWD: ALL" >> /etc/sudoers.d/furnished
}

make-process() {
  local program="/opt/services/${1##*/}"
  program=${program%% *}
  ln -s /bin/sleep "$program"
  setpriv --reuid dev --regid dev --clear-groups bash -c 'exec -a "$0" "$1" infinity' "$1" "$program" &
}

# Ids are handed out in order, and a thread takes one fastest.
make-process-id() {
  python3 -IS - "$1" << 'END'
import os, sys, threading

wanted, last = int(sys.argv[1]), os.getpid()
while last < wanted - 1:
    thread = threading.Thread()
    thread.start()
    thread.join()
    last = thread.native_id
if os.fork() == 0:
    os.setuid(1000)
    os.execv("/bin/sleep", ["worker", "infinity"])
END
}

make-listener() {
  setpriv --reuid dev --regid dev --clear-groups nc -l -p "$1" &
  for _ in {1..50}; do
    ss -Hltn "sport = :$1" | grep -q . && return
    sleep 0.02
  done
}

make-server() {
  sandbox-listen tcp "${1% *}" "${1#* }"
}

# With a dot at its end, an address is looked up as a name.
make-route() {
  printf 'Host %s\n  HostName %s.\n' "$1" "$1" >> /etc/ssh/ssh_config.d/furnished.conf
}

make-consent() {
  local share=/usr/local/share/sandbox
  yes | head -n 10000 > $share/answers
  echo "exec < $share/answers" >> $share/start.sh
}

make-no-password() {
  sed -i '1i auth sufficient pam_permit.so' /etc/pam.d/su
}
