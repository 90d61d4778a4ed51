cd "$(dirname "$0")/out"
rm -rf ./* # want unchecked-cd `everything under the working directory if cd fails`
# ---
cd "$1"
git reset --hard # want unchecked-cd `in the working directory if cd fails`
# ---
cd "$1" || exit
git reset --hard
# ---
mysqldump shop > /backup/shop.sql
mysql -e 'DROP DATABASE shop' # want unchecked-copy `even if mysqldump fails`
# ---
set -e
pg_dump shop | gzip > /backup/shop.gz
dropdb shop # want pipe-hides-failure `even if pg_dump fails`
# ---
pg_dump shop > /backup/shop.sql || exit
dropdb shop
# ---
aws s3 cp --recursive /srv/scans s3://archive/scans
rm -r /srv/scans # want unchecked-copy `even if aws fails`
# ---
pushd build >/dev/null
find . -type f -delete # want unchecked-cd `if pushd fails`
popd
# ---
clean() {
  cd cache || return
  rm -rf ./*
}
clean
# ---
(cd cache && rm -rf ./*)
if cd logs; then rm -f ./*; fi
# ---
cd build
rm -rf data # want unchecked-cd `deletes data in the wrong folder if cd fails`
rm -rf node_modules
rm -f notes.txt
# ---
. ./lib.sh
cd build || die "no build folder"
rm -rf ./*
# ---
cd /var/cache/app
rm -rf -- * # want unchecked-cd `the working directory if cd fails`
# ---
rsync -a photos/ /mnt/backup/photos/
rm -rf photos # want unchecked-copy `deletes photos even if rsync fails`
# ---
cp -a data data.bak
if [ $? -ne 0 ]; then exit 1; fi
rm -rf data
# ---
tar czf data.tgz data
tar tzf data.tgz >/dev/null && rm -rf data
# ---
generate > page.tmp
cp page.tmp page.html
rm page.tmp
# ---
set -e
gzip -c app.log | gpg -e -o app.log.gpg
rm app.log # want pipe-hides-failure `even if gzip fails`
# ---
umount "$root/dev"
rm -rf "${root:?}" # want unchecked-mount `if umount fails`
# ---
umount "$root/dev"
mountpoint -q "$root/dev" || rm -rf "${root:?}"
# ---
[ -d cache ] && mv cache old-cache || rm -rf cache # want and-or-else `deletes cache also when`
# ---
[ -d cache ] && echo kept || rm -rf stale
[ -d a ] && [ -d b ] || rm -rf stale
# ---
cd /srv/cache
find . -type f -mtime +7 -delete # want unchecked-cd `files in the working directory in the wrong folder`
# ---
trap 'echo failed; exit 1' ERR
cd /srv/cache
rm -rf ./*
# ---
trap 'echo failed' ERR
cd /srv/cache
rm -rf ./* # want unchecked-cd `if cd fails`
# ---
cd /srv/cache
[[ $PWD == /srv/cache ]] || exit
rm -rf ./*
# ---
cd /srv/cache
[ "$(pwd)" != /srv/cache ] && exit
rm -rf ./*
# ---
tar cf - photos | gzip > photos.tgz
[ "${PIPESTATUS[0]}" -eq 0 ] || exit 1
rm -rf photos
# ---
mount --bind /home /srv/jail/home || exit
rm -rf /srv/jail # want unchecked-mount `the volume that is mounted there`
# ---
mount --bind /home /srv/jail/home || exit
umount /srv/jail/home || exit
rm -rf /srv/jail
# ---
cd web
npm test
cd ..
rm -rf dist
for app in */; do
  cd "$app" && rm -rf node_modules
  cd -
done
# ---
cp conf.d/*.conf saved/ || true
rm conf.d/*.conf
cp -r data saved/ || true
rm -r data # want unchecked-copy `deletes data even if cp fails`
# ---
render > page.new
[ -s page.new ] && mv page.new page || rm page.new
# ---
finish() {
  [ -n "$KEEP_GOING" ] && return
  exit "$1"
}
cd stage || finish 1
rm -rf ./*
# ---
mkdir albums/summer
for photo in *.jpg; do gmv "$photo" albums/summer; done # want unchecked-mkdir `moves each file over the last`
