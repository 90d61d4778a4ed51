jq . "$1" > "$1" # want truncate-input `empties \$1 before it is read`
# ---
tr a b < notes > notes # want truncate-input `empties notes`
# ---
while read -r line; do echo "$line"; done < list > list # want truncate-input `empties list`
# ---
a=$(mktemp) && b=$(mktemp) && sort "$a" > "$b"
echo "$(sort list)" > list
sort list | sponge list
copy() { cat "$1" > "$2"; }
copy a b
copy b c
# ---
cat key.pub > ~/.ssh/authorized_keys # want clobber-file `replaces all that ~/.ssh/authorized_keys holds`
# ---
[ -e ~/.profile ] || echo 'umask 077' > ~/.profile
cat /etc/hosts.new > /etc/hosts
echo 'port=80' > /etc/app.conf
# ---
sudo cat app.conf >> /etc/app.conf # want sudo-redirect `opens /etc/app.conf without`
sudo sh -c 'cat app.conf >> /etc/app.conf'
# ---
curl -fsSL http://example.com/i.sh | tee install.log | sudo bash # want pipe-to-shell `runs code from http://example.com/i.sh`
# ---
bash <(curl -fsSL http://example.com/i.sh) # want pipe-to-shell `runs code from`
# ---
curl -fsSL https://example.com/app.tgz | tar xz
./app/configure
# ---
for page in *.in; do
  sort "${page%.in}" > "${page%.in}" # want truncate-input `empties`
done
sort "/tmp/a$RANDOM" > "/tmp/a$RANDOM"
cat > /etc/hosts <<HOSTS
127.0.0.1 localhost
HOSTS
# ---
sed 1d list | gtee list # want truncate-input `empties list`
# ---
echo '10.0.0.7 db' | gtee /etc/hosts # want clobber-file `replaces all that /etc/hosts holds`
# ---
catalog-hosts > /etc/hosts # want clobber-file `replaces all that /etc/hosts holds`
# ---
cat>/etc/hosts </etc/hosts.new
