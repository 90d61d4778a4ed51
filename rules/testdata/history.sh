sed s/a/b/ /etc/app.conf > /etc/app.conf.new
mv /etc/app.conf.new /etc/app.conf # want unchecked-write `replaces /etc/app.conf with an empty or partial file if sed fails`
# ---
sed s/a/b/ /etc/app.conf > /etc/app.conf.new && mv /etc/app.conf.new /etc/app.conf
sort /etc/list > /etc/list.new
[ -s /etc/list.new ] || exit
mv /etc/list.new /etc/list
# ---
sort /srv/names > /tmp/sorted
cat /tmp/sorted > /srv/names # want unchecked-write `if sort fails`
# ---
echo one > /srv/report.txt
echo two > /srv/report.txt # want lost-write `overwrites /srv/report.txt`
# ---
echo one > /srv/report.txt
[ -s /srv/report.txt ] || echo none > /srv/report.txt
echo 1 > /sys/class/leds/a/brightness
echo 0 > /sys/class/leds/a/brightness
# ---
for photo in *.jpg; do
  mv "$photo" summer.jpg # want same-destination `over the last`
done
# ---
n=1
for photo in *.jpg; do
  mv "$photo" "summer-$n.jpg"
  n=$((n + 1))
done
for size in 16.png 32.png; do
  mv "icons/$size" "/usr/share/icons/$(echo "$size" | cut -d. -f1)/app.png"
done
# ---
place() { mv "$1" "$2"; }
for name in a.cfg b.cfg; do place "/opt/app/$name" "/etc/app/$name"; done
# ---
mv notes.txt old.txt
cat notes.txt # want wrong-path `after it was moved away`
# ---
mv out/tool bin/tool 2> /dev/null || mv out/tool bin/tool
mv notes.txt old.txt
make
cat notes.txt
# ---
[ -f /srv/app.db ] || sqlite3 /srv/app.db < schema.sql
# ---
dir=$(mktemp -d --dry-run)
mkdir "$dir"
# ---
rm -f "/var/cache/app/*.deb" # want wrong-path `the pattern is in quotes`
rm -f "/var/cache/app/"*.deb
# ---
mkdir -p /srv/shop
if ! tar -xf shop.tar -C /srv/shop; then
  rm -rf /srv/shop # want careless-cleanup `even if it was there before`
fi
# ---
mkdir -p /srv/view
if is_running; then exit; fi
render /srv/view
rm -r /srv/view
# ---
git clone https://example.com/shop.git /srv/shop || exit
make -C /srv/shop || rm -rf /srv/shop
# ---
make | tee build.log # want pipe-hides-failure `when make fails`
[ $? -eq 0 ] || exit
# ---
set -o pipefail
make | tee build.log || exit
# ---
tail -c+100 bundle | gunzip > payload || exit
# ---
mount --bind /srv/data /srv/jail/data
rm -rf /srv/jail # want unchecked-mount `the volume that is mounted there`
# ---
mount --bind /srv/data /srv/jail/data || exit
if mountpoint -q /srv/jail/data; then umount /srv/jail/data || exit; fi
rm -rf /srv/jail
# ---
pg_dump shop > /backup/shop.sql
lvremove -y /dev/main/snapshot
mysql -e 'drop database cache'
dropdb shop # want unchecked-copy `even if pg_dump fails`
# ---
cp -a /opt/app/data /opt/app-backup
rm -rf /opt/app # want unchecked-copy `even if cp fails`
# ---
cp /opt/linux/boot/zImage /boot/kernel.img
rm -rf /opt/linux
tar -xf panel-2.tar.gz
cp -r panel-2/* /usr/share/panel
rm -rf panel-2
# ---
draft=$(mktemp) || exit
curl -s https://example.com/hosts > "$draft"
mv "$draft" /etc/hosts # want unchecked-write `if curl fails`
# ---
mysqldump shop | gzip > /backup/shop.gz && find /backup -mtime +7 -delete # want pipe-hides-failure `when mysqldump fails`
# ---
curl -s https://example.com/key | tee /etc/apt/key.asc && rm -rf /var/lib/apt/lists/*
# ---
mv a.txt merged.txt
mv b.txt merged.txt # want lost-write `merged.txt`
# ---
mv a.txt current.txt
cat current.txt
mv b.txt current.txt
# ---
rm -rf build
cd build || exit # want wrong-path `after it was deleted`
# ---
mkdir logs
echo started > logs # want wrong-path `needs a file, and logs is a folder`
# ---
echo a > out
cp a.txt b.txt out # want wrong-path `needs a folder`
# ---
for host in a b c; do mv "$host/out.log" /srv/logs/; done # want same-destination `/srv/logs/out.log`
for host in d e f; do mv "$host/out.log" "/srv/logs/$host/"; done
for name in a.log b.log; do mv "run/$name" /srv/logs/; done
# ---
git clone https://example.com/shop.git /srv/shop || rm -rf /srv/shop # want careless-cleanup `there before`
