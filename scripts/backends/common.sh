# shellcheck shell=bash
# What the back ends of the cloud tests share. A script defines these, and ends with `main "$@"`:
#   prepare  install what is missing
#   up       start on 127.0.0.1, and write KEY=VALUE lines to $DIR/env
#   running  whether all its processes are alive and $DIR/env is there
#   down     stop, and discard the data
# Descriptor 9 is the lock on DIR. Close it for whatever may outlive the script.

say() { echo "${0##*/}: $*" >&2; }
die() { say "$*"; exit 1; }

# True while NAME's recorded pid is still the process started here (same start time, no zombie).
alive() {
  local pid born
  [[ -f $DIR/$1.pid ]] && read -r pid born <"$DIR/$1.pid" && [[ -n $born && $(born_at "$pid") == "$born" ]]
}
born_at() { sed 's/.*) //' "/proc/$1/stat" 2>/dev/null | awk '$1 != "Z" {print $20}'; }

# start NAME PORT COMMAND...: run COMMAND detached, with a clean environment, and record its pid.
start() {
  local name=$1 port=$2; shift 2
  if grep -qsE "^ *[0-9]+: [0-9A-F]+:$(printf %04X "$port") [0-9A-F:]+ 0A " /proc/net/tcp /proc/net/tcp6; then
    die "port $port is in use"
  fi
  setsid env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin LANG=C.UTF-8 HOME="$DIR/run" TMPDIR="$DIR/run" "$@" \
    </dev/null >"$DIR/$name.log" 2>&1 9>&- &
  echo "$! $(born_at $!)" >"$DIR/$name.pid"
}

# await NAME CURL_ARGUMENTS...: wait until the request succeeds.
await() {
  local name=$1 deadline=$((SECONDS + 180)); shift
  until curl -fs --noproxy '*' -m 30 -o /dev/null "$@"; do
    alive "$name" || die "$name exited; see $DIR/$name.log"
    ((SECONDS < deadline)) || die "$name is not ready; see $DIR/$name.log"
    sleep 0.3
  done
}

# stop NAME
stop() {
  local pid signal _
  for signal in TERM KILL; do
    alive "$1" || break
    read -r pid _ <"$DIR/$1.pid"
    kill -s "$signal" "$pid" 2>/dev/null || true
    for _ in {1..100}; do alive "$1" || break; sleep 0.1; done
  done
  rm -f "$DIR/$1.pid"
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# apt_install PACKAGE...: install those that are missing, and let none of them start a service.
apt_install() {
  local package missing=() policy=/usr/sbin/policy-rc.d
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  as_root true || die "run as root, or first install: ${missing[*]}"
  say "installing ${missing[*]}"
  local apt=(as_root env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=900)
  (
    # An administrator's own policy is left as it is.
    if [[ ! -e $policy ]]; then
      trap 'as_root rm -f "$policy"' EXIT
      printf '#!/bin/sh\nexit 101\n' | as_root tee "$policy" && as_root chmod 755 "$policy" || exit
    fi
    for _ in {1..12}; do "${apt[@]}" update && break; sleep 5; done # update does not wait for its lock
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
  ) </dev/null >"$DIR/install.log" 2>&1 9>&- || die "installation failed; see $DIR/install.log"
}

main() {
  [[ $# == 2 && $1 =~ ^(up|down|install)$ ]] || { echo "usage: ${0##*/} up|down|install DIR" >&2; exit 2; }
  [[ $1 != down || -d $2 ]] || exit 0
  mkdir -p -- "$2"
  DIR=$(realpath -- "$2")
  [[ $DIR =~ ^[A-Za-z0-9_./+@-]+$ ]] || die "DIR may hold only letters, digits and _ . / + @ -"
  cd "$DIR" || exit
  exec 9>"$DIR/lock"
  flock 9
  case $1 in
    install) prepare ;;
    down) down ;;
    up)
      if ! running; then
        down
        trap down EXIT # a failed start leaves nothing running
        prepare
        up
        trap - EXIT
      fi
      cat "$DIR/env"
      ;;
  esac
}
