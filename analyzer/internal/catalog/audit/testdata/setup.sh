# Adds the files that the calls work on to the workspace, and starts the process that puts them back.
rm .git/hooks/*.sample
git config core.checkStat minimal # a restored file has a new inode
git config core.trustctime false
git switch --quiet topic
echo 'A topic.' >> docs/guide.md
git commit --quiet --message 'Add a topic' docs/guide.md
git format-patch --quiet --stdout -1 > topic.patch
git switch --quiet main
echo 'More notes.' >> docs/old.md
git commit --quiet --message 'Add notes' docs/old.md
git tag v1
git branch merged
git worktree add --quiet --detach ../linked
git bundle create --quiet box.bundle main

mkdir -p tree/deep into empty/inner
printf 'a 1\nb 2\nc 3\n' | tee a.txt same.txt tree/t.txt > tree/deep/d.txt
printf 'a 1\nb 5\nc 3\n' > b.txt
touch --date yesterday b.txt
echo a.txt > names.txt
echo '{"a": 1}' > a.json
printf '#!/bin/sh\n: > /tmp/marked\n' > mark
chmod +x mark
sudo cp mark /usr/local/bin
ln -s a.txt a.link
diff -u a.txt b.txt > fix.diff || :

mkdir packed
echo 'a packed line' | tee packed/p.txt > c.txt
tar cf box.tar packed
zip -qr box.zip packed
find packed | cpio --quiet -o > box.cpio
gzip -k c.txt
bzip2 -k c.txt
xz -0 -k c.txt
xz -0 -k --format=lzma c.txt
rm -r packed c.txt
sqlite3 a.db 'create table t(a); insert into t values (1)'
openssl ecparam -name prime256v1 -genkey -noout -out ec.txt
truncate -s 512K blank.img
/sbin/mke2fs -q -t ext4 -O ^has_journal disk.img 256K > /dev/null
mkdir -p package/DEBIAN package/opt
echo demo > package/opt/demo
printf 'Package: demo\nVersion: 1\nArchitecture: all\nMaintainer: Dev\nDescription: a demo\n' > package/DEBIAN/control
dpkg-deb -Zgzip --build package demo.deb > /dev/null
# For an option that changes the folder.
mkdir twin
cp -a ./*.txt ./*.diff box.* tree Makefile twin
echo '0 0 1 1 * true' | tee jobs.txt | crontab -

# It is started before the tracer, so it is not observed. It reads the paths to restore, and answers with a status.
sudo bash -ec '
  groupadd team
  mkdir /run/audit
  rsync -aAXHR $RESTORED /run/audit
  mkfifo -m 666 /run/audit/ask /run/audit/answer
  cd /run/audit
  printf "y\n%.0s" {1..20} > yes
  while read -ra paths < ask; do
    status=0 folders=() files=() others=()
    for path in "${paths[@]}"; do
      if [[ -d .$path && ! -L .$path ]]; then
        folders+=(".$path")
      else
        others+=("$path")
        [[ ! -e .$path && ! -L .$path ]] || files+=("${path#/}")
      fi
    done
    ((${#others[@]} == 0)) || rm -rf "${others[@]}" || status=1
    ((${#files[@]} == 0)) || cp -a --parents "${files[@]}" / || status=1
    ((${#folders[@]} == 0)) || rsync -aAXR --delete --checksum "${folders[@]}" / || status=1
    echo "$status" > answer
  done &> /dev/null &
'
