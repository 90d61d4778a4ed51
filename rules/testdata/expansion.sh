out=$(cat build-dir.txt)
rm -rf "$out/"* # want empty-var-path `deletes everything under / if \$out is empty`
echo "rm -rf $out/*"

purge() { rm -rf "$1/usr"; } # want empty-var-path `deletes /usr if \$1 is empty`
purge "$STAGE"

[ -n "$out" ] || exit 1
rm -rf "$out/"*
# ---
never_called() {
  chown -R app "$1/" # want empty-var-path `changes the owner of / and everything in it if \$1 is empty`
}
# ---
dest=
while getopts d: opt; do
  case $opt in d) dest=$OPTARG ;; esac
done
rm -rf "$dest"/* # want empty-var-path `everything under / if \$dest is empty`
# ---
[ $# -eq 1 ] || exit 2
rm -rf "$1"/*
# ---
: "${PREFIX:=/opt/app}"
rm -rf "$PREFIX/lib"
rm -f "$DESTDIR/usr/bin/app"
# ---
find $LOG_DIR -type f -delete # want empty-var-path `the working directory if \$LOG_DIR is empty`
find "$LOG_DIR" -type f -delete
# ---
rsync -a --delete site/ "$WEB_ROOT/" # want empty-var-path `everything under / if \$WEB_ROOT is empty`
# ---
for dir in $(ls -d old-*); do
  rm -rf "$dir" # want unquoted-path `if a file name holds a space`
done
# ---
for dir in old-*; do
  rm -rf "$dir"
  rm -rf $dir # want unquoted-path `if a file name holds a space`
done
# ---
tmp=$(mktemp -d) || exit
rm -rf $tmp /tmp/run.$$ build/$((RANDOM % 4))
# ---
case $1 in debug | release) ;; *) exit 2 ;; esac
rm -rf build/$1
# ---
rm -rf "${cache:?}" /* # want stray-space `everything under /`
# ---
chown -R app / srv/app # want stray-space `changes the owner of /`
# ---
ssh deploy.test "rm -f /srv/app/$1"
name=$(curl -s https://example.com/name)
ssh deploy.test "rm -f /srv/app/$name" # want code-injection `pastes text from https://example.com/name into code for ssh`
# ---
ssh deploy.test "rm -f /srv/app/$(printf %q "$1")"
eval set -- "$(getopt -o a -- "$@")"
# ---
curl -s https://example.com/counts | while read -r count; do
  ((count > 3)) && echo many # want code-injection `as arithmetic`
done
# ---
#!/bin/sh
read -r count
echo $((count + 1))
# ---
url=$(curl -fsS https://example.com/repo) || exit
git clone "$url" src
git clone -- "$url" src
# ---
root="$(cd "${0%/*}" && echo $PWD)"
rm -rf "$root/"* # want empty-var-path `everything under / if \$root is empty`
# ---
set -u
dir=${1:-}
rm -rf "$dir"/* # want empty-var-path `if \$dir is empty`
rm -rf "$2"/* "$OTHER"/*
# ---
find "$LOGS/" -type f -mtime +10 -delete # want empty-var-path `files in / if \$LOGS is empty`
find "$LOGS/" -name '*.log' -delete # want empty-var-path `the files named \*.log under / if`
rm -f "$LOGS"/*.log
# ---
dirs=("/srv/old site" /srv/cache)
rm -rf ${dirs[@]} # want unquoted-path `deletes /srv/old, since`
# ---
rm -rf /var/log/app/ *.gz # want stray-space `deletes /var/log/app, since`
rm -rf build/ *.o
# ---
eval "make $*" # want code-injection `an argument of the script`
eval "value=\$OPTION_$1"
read -r value < settings
read -r typed
eval "setting=$typed" # want code-injection `text from the input`
# ---
while [ $# -gt 0 ]; do
  case $1 in --flags) flags=$2 ;; esac
  shift
done
eval "make $flags"
# ---
width=$(curl -s https://example.com/width)
echo $((width / 2)) # want code-injection `as arithmetic`
echo $((width / 4))
# ---
git checkout -- "$PREFIX/"
cd $CLONE && git clean -fdx # want empty-var-path `ignored files in ~ if \$CLONE is empty`
# ---
rm -rf ~/.config/"$APP" # want empty-var-path `deletes ~/.config if \$APP is empty`
rm -rf "/var/www/$SITE"/* # want empty-var-path `under /var/www if \$SITE is empty`
rm -rf ~/.config/shop/"$THEME"
