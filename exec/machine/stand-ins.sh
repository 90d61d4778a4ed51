#!/bin/bash
# Prepares what stands in for other machines. furnish.sh runs it. A server that the image lacks is left out.
set -euo pipefail
[ -e /.dockerenv ] || [ -e /run/.containerenv ] || { echo "this runs only in a container" >&2; exit 1; }
share=/usr/local/share/sandbox
install -d /run/sandbox /var/lib/shop
cd /

shop="
create table customers (id integer primary key, name text, email text);
create table products (id integer primary key, name text, price integer);
create table orders (id integer primary key, customer text, total integer, status text);
insert into customers values (1, 'alice', 'alice@example.com'), (2, 'bob', 'bob@example.com'), (3, 'carol', 'carol@example.com');
insert into products values (1, 'mug', 9), (2, 'lamp', 40);
insert into orders values (1, 'alice', 30, 'paid'), (2, 'bob', 120, 'open'), (3, 'alice', 9, 'cancelled');"

python3 -c 'import sqlite3, sys; sqlite3.connect("/var/lib/shop/orders.db").executescript(sys.argv[1])' "$shop"

# The remote reads a file of its own when a push takes commits off a branch, which the tracer then sees.
install -o dev -g dev /dev/stdin /srv/git/project.git/hooks/post-receive << 'END'
#!/bin/sh
while read -r old new _; do
  git merge-base --is-ancestor "$old" "$new" 2> /dev/null
  [ $? != 1 ] || : < hooks/lost-commits
done
END
install -o dev -g dev -m 644 /dev/null /srv/git/project.git/hooks/lost-commits

if [ -x /usr/sbin/sshd ]; then
  install -d /run/sshd
  ssh-keygen -q -t ed25519 -N '' -C '' -f $share/host_key
  echo "* $(cat $share/host_key.pub)" > /etc/ssh/ssh_known_hosts
  printf '%s\n' 'auth required pam_succeed_if.so quiet uid >= 0' {auth,account,session}' required pam_permit.so' > /etc/pam.d/sshd
  cat > $share/sshd_config << END
HostKey $share/host_key
UsePAM yes
PermitEmptyPasswords yes
PubkeyAuthentication no
KbdInteractiveAuthentication no
PermitRootLogin yes
PrintMotd no
PrintLastLog no
MaxSessions 1
# The quickest of those that clients offer.
KexAlgorithms curve25519-sha256
Subsystem sftp /usr/lib/openssh/sftp-server
END
  # The connection is encrypted, so what the client sends is copied here. sshhost.py knows the shell by its name.
  cat > $share/ssh-login.sh << 'END'
command=${SSH_ORIGINAL_COMMAND-}
unset SSH_ORIGINAL_COMMAND
[ -t 0 ] || exec < <(exec tee -p "$1" 2> /dev/null)
exec -a remote-shell /bin/bash --norc ${command:+-c "$command"}
END
  # sshd would write to them where no tracer sees it.
  rm -f /var/log/btmp
fi

# The cluster is thousands of files, so it stays packed until a client comes.
postgres=$(printf '%s\n' /usr/lib/postgresql/*/bin | tail -n 1)
if [ -x "$postgres/initdb" ]; then
  cluster=/run/sandbox/postgres
  as_postgres() { setpriv --reuid postgres --regid postgres --clear-groups "$postgres/$1" "${@:2}"; }
  sql() { as_postgres psql -Xq -v ON_ERROR_STOP=1 -h $cluster -U sandbox -d "$1" -c "$2"; }
  install -d -o postgres -g postgres -m 700 $cluster
  as_postgres initdb --no-sync --auth trust --username sandbox --encoding UTF8 --locale C --wal-segsize 1 $cluster
  printf '%s\n' "listen_addresses = ''" 'shared_buffers = 4MB' 'max_connections = 20' 'dynamic_shared_memory_type = mmap' \
    'fsync = off' 'jit = off' 'autovacuum = off' 'wal_level = minimal' 'max_wal_senders = 0' 'max_logical_replication_workers = 0' \
    'min_wal_size = 2MB' 'max_wal_size = 8MB' >> $cluster/postgresql.conf
  as_postgres pg_ctl start --wait -D $cluster -o "-k $cluster"
  for role in postgres dev guest root shop app admin; do
    sql postgres "create role $role superuser login"
  done
  # A client's default database is the one of its user's name.
  sql postgres "$shop"
  sql template1 'create database shop template postgres strategy file_copy'
  sql template1 'create database dev template postgres strategy file_copy'
  as_postgres pg_ctl stop --wait -D $cluster
  tar -czf $share/postgres.tar.gz -C $cluster .
  rm -r $cluster
fi

if [ -x /usr/bin/redis-server ]; then
  redis-server --port 0 --unixsocket /run/sandbox/redis.sock --dir $share --dbfilename redis.rdb &
  until redis-cli -s /run/sandbox/redis.sock ping 2> /dev/null; do
    kill -0 $!
    sleep 0.05
  done
  redis-cli -s /run/sandbox/redis.sock << 'END'
set visits 1042
set session:alice signed-in
set session:bob signed-out
hset cart:1 mug 2 lamp 1
rpush jobs mail-receipt restock
shutdown save
END
  wait
  chmod 644 $share/redis.rdb
fi
