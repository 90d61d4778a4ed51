fetch() {
  eval "wget -q \"$1\"" # want code-injection `an argument of the function into code for eval`
}
# ---
install_as_root() { eval "su -c 'apt install $@' root"; }
set_flag() { eval "FLAG_$1='$2'"; }
value_of() { eval "echo \$$1"; }
# ---
greet() { eval "echo hello $1"; }
greet world
# ---
while read -r row; do
  eval "$row" # want code-injection `a line of /var/lib/panel/history.log`
done < /var/lib/panel/history.log
# ---
while read -r row; do eval "$row"; done < /etc/panel.conf
while read -r row; do eval "$row"; done < "$(dirname "$0")/packages.desc"
# ---
branch=$(git rev-parse --abbrev-ref HEAD)
PS1="$branch \$ " # want code-injection `the name of a branch or tag into code for the prompt`
# ---
branch=$(git rev-parse --abbrev-ref HEAD)
PS1='${branch} \$ '
# ---
read -r password
mysql -e "CREATE USER shop IDENTIFIED BY '$password'" # want code-injection `into code for mysql`
# ---
awk "/^$2:/ { print }" /etc/passwd
awk -F: "\$1 == \"$1\"" /etc/passwd # want code-injection `into code for awk`
awk -v name="$1" '$1 == name' /etc/passwd
for device in /sys/class/net/*; do awk "\$1 == \"$device\"" /proc/net/dev; done
# ---
home=$(eval echo "~$USER") # want code-injection `\$USER from the environment`
# ---
version=$1
bash -c "upgrade '$version'"
# ---
quietly() { eval "LC_ALL=C $1"; }
watch ifconfig "$1"
# ---
run() { echo "+ $1"; eval "$1"; }
run "tar -cf $1 ."
run "rm -rf $2" # want code-injection `an argument of the script`
# ---
read -r title
echo "dialog --title $title" > /tmp/menu.sh
sh /tmp/menu.sh
# ---
eval "deploy --to $TARGET_URL" # want code-injection `from the environment into code for eval`
mysql -e "CREATE USER shop IDENTIFIED BY '$DB_PASSWORD'" # want code-injection `from the environment into code for mysql`
mysql -e "SHOW GRANTS FOR '$DB_USER'"
# ---
address=$(dig +short a.test)
[[ $address =~ ^[0-9.]+$ ]] || exit
IFS=. parts=($address)
[[ ${parts[0]} -le 255 ]]
