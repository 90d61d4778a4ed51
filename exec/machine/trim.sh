# Ends the build of the base image. It runs inside it, with sh -e.
[ -f /etc/dpkg/dpkg.cfg.d/sandbox ] || { echo "this runs only in the image" >&2; exit 1; }

# The first packages were unpacked before dpkg had its list.
for excluded in $(sed -n 's/^path-exclude=//p' /etc/dpkg/dpkg.cfg.d/sandbox); do
  rm -rf "$excluded"
done
rm -rf /var/cache/apt/archives/*.deb /var/cache/apt/*.bin /var/lib/apt/lists/*_* /var/lib/dpkg/info/*.md5sums /usr/share/postgresql/*/man

# The kernel will not start a program whose file asks for a capability that the container lacks.
setcap -r /usr/bin/ping 2> /dev/null || chmod u-s /usr/bin/ping
ln -s vim.tiny /usr/bin/vim
